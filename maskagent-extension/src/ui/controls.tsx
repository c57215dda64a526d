// The buttons, fields and forms that the panel's pages share.

import { useSignal } from "@preact/signals";
import { type IconNode, Trash2, X } from "lucide";
import { type ComponentChildren, h } from "preact";
import { useEffect, useId, useLayoutEffect } from "preact/hooks";
import { messageOf, sentence } from "./errors.js";
import { textOf } from "./files.js";
import { t } from "./language.js";

export function Icon({ of }: { of: IconNode }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes as object))}
    </svg>
  );
}

interface IconButtonProps {
  icon: IconNode;
  label: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick(): unknown;
  children?: ComponentChildren;
}

export function IconButton({ icon, label, pressed, children, ...rest }: IconButtonProps) {
  return (
    <button
      type="button"
      class="quiet"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      {...rest}
    >
      <Icon of={icon} />
      {children}
    </button>
  );
}

/** For a button whose meaning changes with a click: the rest of a double click does nothing. */
export function singleClick(action: () => unknown): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

/** Deletes only on a second click, so that a slip loses nothing. */
export function DeleteButton({ name, remove }: { name: string; remove(): unknown }) {
  const isSure = useSignal(false);
  return (
    <button
      type="button"
      class={isSure.value ? "danger small" : "quiet"}
      title={t("Delete $1", name)}
      aria-label={isSure.value ? t("Really delete $1", name) : t("Delete $1", name)}
      onClick={singleClick(isSure.value ? remove : () => (isSure.value = true))}
      onBlur={() => (isSure.value = false)}
    >
      {isSure.value ? t("Really delete") : <Icon of={Trash2} />}
    </button>
  );
}

export function Chip({
  label,
  icon,
  remove,
}: {
  label: string;
  icon?: IconNode;
  remove(): unknown;
}) {
  return (
    <li class="chip">
      {icon && <Icon of={icon} />}
      <span>{label}</span>
      <IconButton icon={X} label={t("Remove $1", label)} onClick={remove} />
    </li>
  );
}

interface SwitchProps {
  label: string;
  hint?: string;
  on: boolean;
  disabled?: boolean;
  change(on: boolean): unknown;
}

/** It shows `on`, and so flips only once the change has been made. */
export function Switch({ label, hint, on, disabled, change }: SwitchProps) {
  const id = useId();
  return (
    <div class="switch">
      <div>
        <label for={id}>{label}</label>
        {hint && <small id={`${id}-hint`}>{hint}</small>}
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={on}
        aria-describedby={hint && `${id}-hint`}
        disabled={disabled}
        onClick={() => change(!on)}
      />
    </div>
  );
}

interface FieldProps {
  label: string;
  name?: string;
  placeholder?: string;
  required?: boolean;
  min?: number;
  max?: number;
  list?: string;
  hint?: string;
  type?: "text" | "password" | "number";
  rows?: number;
  focused?: boolean;
  /** What it starts with. A new one, as from another window, replaces what it shows. */
  value?: string | number;
  /** Called when the user leaves the field or presses Enter. */
  change?(value: string): unknown;
}

export function Field({ label, hint, rows, value, change, type, focused, ...rest }: FieldProps) {
  const id = useId();
  useEffect(() => void (focused && document.getElementById(id)?.focus()), [focused, id]);
  useLayoutEffect(() => {
    const field = document.getElementById(id) as HTMLInputElement | null;
    if (field) field.value = String(value ?? "");
  }, [value, id]);
  const attributes = {
    ...rest,
    id,
    defaultValue: value === undefined ? undefined : String(value),
    autocomplete: "off",
    // Chrome's enhanced spell check would send the text to a server.
    spellcheck: false,
    "aria-describedby": hint && `${id}-hint`,
    onChange: ({ currentTarget }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }) =>
      currentTarget.reportValidity() && change?.(currentTarget.value.trim()),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea rows={rows} {...(attributes as object)} />
      ) : (
        <input {...({ ...attributes, type } as object)} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Problem({ text }: { text?: string }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

interface FormProps {
  /** If it throws, the message is shown and the input stays. */
  submit(values: Record<string, string>): unknown;
  /** Hears of each key that is typed. */
  input?(values: Record<string, string>): unknown;
  class?: string;
  children: ComponentChildren;
}

const valuesOf = (form: HTMLFormElement) =>
  Object.fromEntries(new FormData(form)) as Record<string, string>;

export function Form({ submit, input, children, class: className = "stack" }: FormProps) {
  const problem = useSignal("");
  const isBusy = useSignal(false);
  async function onSubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    const form = event.currentTarget;
    event.preventDefault();
    // A double click would add a thing twice.
    if (isBusy.value) return;
    isBusy.value = true;
    try {
      await submit(valuesOf(form));
      problem.value = "";
      form.reset();
    } catch (error) {
      problem.value = sentence(messageOf(error));
    }
    isBusy.value = false;
  }
  return (
    <form
      class={className}
      onSubmit={onSubmit}
      onInput={({ currentTarget }) => input?.(valuesOf(currentTarget))}
    >
      {children}
      <Problem text={problem.value} />
    </form>
  );
}

export function ImportButton({
  label,
  take,
}: {
  label: string;
  take(text: string): Promise<void>;
}) {
  const problem = useSignal("");
  async function onChange({ currentTarget }: { currentTarget: HTMLInputElement }): Promise<void> {
    const file = currentTarget.files?.[0];
    problem.value = "";
    try {
      if (file) await take(await textOf(file));
    } catch (error) {
      problem.value = sentence(messageOf(error));
    }
    currentTarget.value = "";
  }
  return (
    <>
      <label class="button">
        {label}
        <input class="unseen" type="file" accept=".json" onChange={onChange} />
      </label>
      <Problem text={problem.value} />
    </>
  );
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    <section class="stack">
      <h2>{title}</h2>
      {hint && <p class="muted">{hint}</p>}
      {children}
    </section>
  );
}

/** In one group, so that `split` keeps it. */
export const PLACEHOLDER =
  /(\[[A-Z][A-Z_\d]*_\d+(?:\.\w+)?(?:~\d+)?(?: \w+=[^\s\]]+)?\]|\*{3}REDACTED\*{3})/;

/** Masked text, with its placeholders standing out. */
export function Masked({ text }: { text: string }) {
  const pieces = text.split(PLACEHOLDER);
  return <>{pieces.map((piece, index) => (index % 2 ? h("mark", null, piece) : piece))}</>;
}
