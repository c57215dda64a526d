// Keeps a click from opening a new tab.

/** For the next click, makes a link or form that would open a new tab stay in this one. */
export function stayInTab(): void {
  const opensTab = (declared: string) => {
    const target = declared || document.querySelector("base")?.target || "";
    const isFrame = document.querySelector(`iframe[name="${CSS.escape(target)}"]`) !== null;
    return !/^(|_self|_top|_parent)$/.test(target) && !isFrame && window === window.top;
  };
  const onClick = (event: MouseEvent) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link || event.defaultPrevented || link.hasAttribute("download")) return;
    if (!opensTab(link.target) || !link.href.startsWith("http")) return;
    event.preventDefault();
    location.assign(link.href);
  };
  const onSubmit = ({ target: form }: SubmitEvent) => {
    if (!(form instanceof HTMLFormElement) || !opensTab(form.getAttribute("target") ?? "")) return;
    form.setAttribute("target", "_self");
  };
  const signal = AbortSignal.timeout(1000);
  addEventListener("click", onClick, { signal });
  addEventListener("submit", onSubmit, { signal });
}
