"use strict";
var maskagent = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key2 of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key2) && key2 !== except)
          __defProp(to, key2, { get: () => from[key2], enumerable: !(desc = __getOwnPropDesc(from, key2)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // maskagent-core/page-script/src/main.ts
  var main_exports = {};
  __export(main_exports, {
    handle: () => handle,
    node: () => node,
    note: () => note
  });

  // maskagent-core/page-script/src/dom.ts
  var MAX_ATTRIBUTE = 4e3;
  function clip(text) {
    return (text ?? "").slice(0, MAX_ATTRIBUTE).replace(/\s+/g, " ").trim();
  }
  function attribute(element, name) {
    return clip(element.getAttribute(name));
  }
  function parentOf(node2) {
    const parent = node2.assignedSlot ?? node2.parentNode;
    return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
  function isInside(node2, ancestor) {
    for (let at = node2; at; at = parentOf(at)) if (at === ancestor) return true;
    return false;
  }
  function elementAt(x, y) {
    let element = document.elementFromPoint(x, y);
    while (element?.shadowRoot) {
      const inner = element.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === element) break;
      element = inner;
    }
    return element;
  }
  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }
  function roots() {
    const all = [document];
    for (const root of all) {
      for (const element of root.querySelectorAll("*")) {
        if (element.shadowRoot) all.push(element.shadowRoot);
      }
    }
    return all;
  }
  function toRect(box) {
    return [Math.round(box.x), Math.round(box.y), Math.round(box.width), Math.round(box.height)];
  }
  function isRendered(element) {
    return element.checkVisibility({ checkVisibilityCSS: true });
  }
  function canScroll(element, style) {
    return /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4;
  }

  // maskagent-core/page-script/src/fields.ts
  var FIELDS = "input:not([type=hidden]), select, textarea";
  var MAX_OPTIONS = 2e3;
  var MAX_VALUE = 2e5;
  var everConcealed = /* @__PURE__ */ new WeakSet();
  function textOf(node2) {
    if (node2 instanceof Text) return node2.data;
    if (!(node2 instanceof Element) || node2.matches(`${FIELDS}, script, style`)) return "";
    if (node2 instanceof HTMLElement && node2.isContentEditable) return "";
    if (node2 instanceof HTMLSlotElement) {
      return node2.assignedNodes({ flatten: true }).map(textOf).join("");
    }
    if (node2 instanceof HTMLElement && !node2.querySelector(`${FIELDS}, slot, [contenteditable]`)) {
      return node2.innerText;
    }
    const shown = [...node2.childNodes].filter((c) => !(c instanceof Element) || isShown(c));
    return shown.map(textOf).join(" ");
  }
  function isShown(element) {
    return element instanceof HTMLSlotElement || isRendered(element);
  }
  function labelOf(element) {
    const root = element.getRootNode();
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const named = ids.map((id) => root.getElementById(id)).filter((label) => label !== null);
    const labels = "labels" in element ? [...element.labels ?? []] : [];
    return clip(named.map(textOf).join(" ")) || attribute(element, "aria-label") || clip(labels.map(textOf).join(" ")) || attribute(element, "title");
  }
  function textBefore(element, pastFields) {
    let at = element;
    for (let level = 0; at && level < 5; level++, at = parentOf(at)) {
      let looked = 0;
      for (let node2 = at.previousSibling; node2 && looked < 8; node2 = node2.previousSibling) {
        looked++;
        if (node2 instanceof Element && !isShown(node2)) continue;
        if (node2 instanceof Element && (node2.matches(FIELDS) || node2.querySelector(FIELDS))) {
          if (pastFields) continue;
          return "";
        }
        if (node2 instanceof Element && node2.childElementCount > 12) return "";
        const text = textOf(node2).trim().split("\n").pop() ?? "";
        if (new RegExp("\\p{L}", "u").test(text)) return text.length <= 120 ? clip(text) : "";
      }
    }
    return "";
  }
  function groupOf(element) {
    const group = element.closest("fieldset, [role=group]");
    const legend = group?.querySelector(":scope > legend");
    const name = legend ? clip(textOf(legend)) : group ? labelOf(group) : "";
    return name || textBefore(parentOf(element) ?? element, true);
  }
  function isOnlyFieldBesidePassword(element) {
    const form = element.closest("form") ?? element.getRootNode();
    const inputs = form.querySelectorAll("input");
    if (inputs.length > 30) return false;
    const shown = [...inputs].filter(isRendered);
    const others = shown.filter((input) => /^(text|email|tel|number)$/.test(input.type));
    return others.length === 1 && others[0] === element && shown.some((i) => i.type === "password");
  }
  function typeOf(element) {
    if (element instanceof HTMLInputElement) return element.type;
    return element.matches("select, textarea") ? element.localName : "editable";
  }
  function contentOf(element) {
    if (element instanceof HTMLSelectElement) {
      return [...element.selectedOptions].map((option) => option.label).join(", ");
    }
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      return element.value;
    }
    return element instanceof HTMLElement ? element.innerText.trim() : "";
  }
  function describeField(element) {
    const type2 = typeOf(element);
    const security = getComputedStyle(element).getPropertyValue("-webkit-text-security");
    if (type2 === "password" || security && security !== "none") everConcealed.add(element);
    const label = labelOf(element);
    const field = {
      facts: {
        type: type2,
        autocomplete: attribute(element, "autocomplete"),
        name: attribute(element, "name") || attribute(element, "formcontrolname"),
        id: attribute(element, "id") || attribute(element, "data-testid"),
        class: attribute(element, "class"),
        label,
        placeholder: attribute(element, "placeholder") || attribute(element, "aria-placeholder"),
        nearby: label ? "" : textBefore(element, false),
        group: groupOf(element),
        concealed: everConcealed.has(element),
        search: element.closest("search, [role=search], [role=searchbox]") !== null,
        login: isOnlyFieldBesidePassword(element)
      },
      value: contentOf(element).slice(0, MAX_VALUE)
    };
    if (element instanceof HTMLSelectElement) {
      field.options = [...element.options].slice(0, MAX_OPTIONS).map((option) => ({
        label: clip(option.label),
        value: clip(option.value),
        selected: option.selected || void 0,
        disabled: option.matches(":disabled") || void 0
      }));
    } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      if (element.maxLength > 0) field.maxLength = element.maxLength;
      field.pattern = element.getAttribute("pattern")?.slice(0, 200);
    }
    return field;
  }

  // maskagent-core/page-script/src/controls.ts
  var ARIA_CONTROLS = new Set(
    `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
  combobox textbox searchbox slider spinbutton`.split(/\s+/)
  );
  var INPUT_ROLES = {
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    checkbox: "checkbox",
    radio: "radio",
    file: "file"
  };
  var ARIA_STATES = [
    "checked",
    "selected",
    "expanded",
    "pressed",
    "disabled",
    "required",
    "invalid"
  ];
  function controlRole(element) {
    switch (element.localName) {
      case "input":
        return INPUT_ROLES[element.type] ?? "textbox";
      case "textarea":
        return "textbox";
      case "select":
        return "select";
    }
    if (!element.hasAttributes() && element.localName !== "button") {
      return element.localName === "summary" ? "button" : void 0;
    }
    if (element.hasAttribute("contenteditable") && element.isContentEditable) {
      return "textbox";
    }
    const role = element.getAttribute("role");
    if (role && ARIA_CONTROLS.has(role)) return role === "searchbox" ? "textbox" : role;
    if (element.localName === "button" || element.localName === "summary") return "button";
    return element.localName === "a" && element.hasAttribute("href") ? "link" : void 0;
  }
  function isField(role) {
    return role === "textbox" || role === "select";
  }
  function statesOf(element) {
    const states = ARIA_STATES.filter((state) => element.getAttribute(`aria-${state}`) === "true");
    const control = element;
    if (element.getAttribute("aria-expanded") === "false") states.push("collapsed");
    if (element.localName === "summary") {
      states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
    }
    if (!("form" in element)) return states;
    if (control.checked) states.push("checked");
    if (control.required) states.push("required");
    if (control.readOnly) states.push("readonly");
    if (control.multiple) states.push("multiple");
    if (control.matches(":disabled")) states.push("disabled");
    if (control.form && (control.type === "submit" || control.type === "image"))
      states.push("submit");
    if (control.validity?.valid === false && wasEdited(control)) states.push("invalid");
    return [...new Set(states)];
  }
  function wasEdited(control) {
    return CSS.supports("selector(:user-invalid)") && control.matches(":user-invalid");
  }
  function nameOf(element, role) {
    if (element instanceof HTMLInputElement && role === "button") {
      const caption = element.type === "image" ? element.alt : element.value;
      return clip(caption) || labelOf(element) || element.type;
    }
    const label = labelOf(element) || attribute(element, "alt");
    if (label || !(element instanceof HTMLInputElement)) return label;
    const after = element.nextSibling?.textContent ?? "";
    return after.length <= 120 ? clip(after) : "";
  }
  function describeControl(element, role, ref) {
    const node2 = { role, ref, start: 0, end: 0 };
    node2.rect = toRect(element.getBoundingClientRect());
    const states = statesOf(element);
    if (states.length) node2.states = states;
    if (isField(role)) node2.field = describeField(element);
    else node2.name = nameOf(element, role) || void 0;
    if (element instanceof HTMLAnchorElement && element.href) node2.href = clip(element.href);
    return node2;
  }
  function hintOf(element) {
    const icon = element.querySelector("[class]");
    const classes = attribute(element, "class") || (icon ? attribute(icon, "class") : "");
    return clip(`${attribute(element, "id")} ${classes}`);
  }

  // maskagent-core/page-script/src/focus.ts
  var NO_CARET = /^(button|submit|reset|image|checkbox|radio|file|range|color)$/;
  function isEditable(element) {
    if (element instanceof HTMLInputElement) return !NO_CARET.test(element.type);
    return element instanceof HTMLElement && (element.isContentEditable || element.matches("textarea"));
  }
  function takeFocus(element) {
    element.focus?.();
    return focused() === element;
  }
  function focusOf(refs2) {
    const element = focused();
    if (!(element instanceof HTMLElement || element instanceof SVGElement)) return {};
    if (element === document.body && !isEditable(element)) return {};
    const ref = refs2.of(element);
    if (element.matches("iframe, frame")) return { ref, frame: true };
    if (element instanceof HTMLTextAreaElement) {
      element.setSelectionRange(element.value.length, element.value.length);
    } else if (element instanceof HTMLElement && element.isContentEditable) {
      getSelection()?.selectAllChildren(element);
      getSelection()?.collapseToEnd();
    }
    const opaque = element.tabIndex < 0 && !element.hasAttribute("tabindex");
    const input = element instanceof HTMLInputElement ? element : void 0;
    const buttons = [...input?.form?.elements ?? []];
    const submit = buttons.find((button) => button.type === "submit");
    return {
      ref,
      editable: isEditable(element) || opaque,
      empty: element.matches("input, textarea") && !element.value,
      steps: /^(number|date|month|week|time|datetime-local)$/.test(input?.type ?? ""),
      range: input?.type === "range",
      list: element instanceof HTMLSelectElement,
      submit: submit && refs2.of(submit)
    };
  }

  // maskagent-core/page-script/src/generators.ts
  var known = /* @__PURE__ */ new WeakMap();
  function selectorsIn(rules, found) {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule && /[\p{L}\p{N}@]/u.test(rule.style.content.replace(/^(none|normal)$/, ""))) {
        if (rule.parentRule instanceof CSSStyleRule) throw new Error("a nested rule");
        found.push(
          rule.selectorText.replace(/(^|[\s>+~,])::(before|after)/g, "$1*").replace(/::(before|after)/g, "")
        );
      }
      if (rule instanceof CSSImportRule && rule.styleSheet)
        selectorsIn(rule.styleSheet.cssRules, found);
      if ("cssRules" in rule) selectorsIn(rule.cssRules, found);
    }
    return found;
  }
  function generators() {
    try {
      const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => {
        const count = sheet.cssRules.length;
        if (known.get(sheet)?.[0] !== count)
          known.set(sheet, [count, selectorsIn(sheet.cssRules, [])]);
        return known.get(sheet)?.[1] ?? [];
      });
      const matching = new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
      return (element) => matching.has(element) || element.shadowRoot !== null || element.getRootNode() !== document;
    } catch {
      return () => true;
    }
  }

  // maskagent-core/page-script/src/pointer.ts
  function isDisabled(element) {
    return element.matches(":disabled, [aria-disabled=true]");
  }
  async function staysDisabled(element) {
    if (!isDisabled(element)) return false;
    focused()?.blur?.();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return isDisabled(element);
  }
  function tryToHit(targets) {
    let cover = null;
    for (const box of targets.flatMap((target) => [...target.getClientRects()].slice(0, 4))) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right - left < 1 || bottom - top < 1) continue;
      for (const share of [0.5, 0.15, 0.85]) {
        const point2 = [left + (right - left) * share, top + (bottom - top) * share];
        const hit = elementAt(...point2);
        if (targets.some((target) => isInside(hit, target)))
          return { point: point2, editable: isEditable(hit) || hit?.matches("iframe, frame") };
        cover ??= hit;
      }
    }
    return { cover };
  }
  async function aim(element, mayScroll) {
    const labels = element instanceof HTMLInputElement ? [...element.labels ?? []] : [];
    const targets = [element, ...labels];
    let found = tryToHit(targets);
    for (let tries = 0; !mayScroll && !("point" in found) && tries < 20; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      found = tryToHit(targets);
    }
    if (!mayScroll || "point" in found && window === window.top) return found;
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return tryToHit(targets);
  }
  function through(frame, [x, y]) {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const { offsetWidth, offsetHeight } = frame;
    const left = frame.clientLeft + Number.parseFloat(style.paddingLeft);
    const top = frame.clientTop + Number.parseFloat(style.paddingTop);
    const point2 = [
      box.left + (left + x) * box.width / offsetWidth,
      box.top + (top + y) * box.height / offsetHeight
    ];
    const hit = elementAt(...point2);
    return hit === frame ? { point: point2 } : { cover: hit };
  }
  function panesAround(element) {
    const panes = [];
    for (let at = element; at; at = parentOf(at)) {
      if (canScroll(at, getComputedStyle(at))) panes.push(at);
    }
    return panes;
  }
  function scroll(element, direction) {
    if (element && !direction) {
      const before = element.getBoundingClientRect().top;
      element.scrollIntoView({ block: "center", behavior: "instant" });
      return element.getBoundingClientRect().top !== before;
    }
    const page = document.scrollingElement ? [document.scrollingElement] : [];
    const panes = element ? [...panesAround(element), ...page] : [...page, ...panesAround(elementAt(innerWidth / 2, innerHeight / 2)).reverse()];
    return panes.some((pane) => {
      const before = pane.scrollTop;
      const whole = direction === "top" || direction === "bottom";
      const distance2 = whole ? pane.scrollHeight : Math.min(pane.clientHeight, innerHeight) * 0.85;
      const sign = direction === "up" || direction === "top" ? -1 : 1;
      pane.scrollBy({ top: sign * distance2, behavior: "instant" });
      return pane.scrollTop !== before;
    });
  }

  // maskagent-core/page-script/src/imitate.ts
  var SPREADING = { bubbles: true, cancelable: true, composed: true, view: window };
  var DRAG_MOVES = 8;
  var BUTTONS = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";
  var SCROLLS = {
    PageDown: "down",
    PageUp: "up",
    End: "bottom",
    Home: "top"
  };
  var hovered;
  function middleOf(element) {
    const box = element.getBoundingClientRect();
    return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  }
  function innermost(element) {
    const { clientX, clientY } = middleOf(element);
    const hit = elementAt(clientX, clientY);
    return hit && isInside(hit, element) && !element.querySelector("a, button, input") ? hit : element;
  }
  function point(element, type2, init) {
    const pointer = { ...SPREADING, ...init, pointerType: "mouse", isPrimary: true, pointerId: 1 };
    element.dispatchEvent(new PointerEvent(`pointer${type2}`, pointer));
    return element.dispatchEvent(new MouseEvent(`mouse${type2}`, { ...SPREADING, ...init }));
  }
  function hover(element) {
    const [from, to] = [hovered, innermost(element)];
    const cross = (own, other, over, enter) => {
      const init = { ...middleOf(to), relatedTarget: other };
      point(own, over, init);
      for (let at = own; at && !isInside(other ?? null, at); at = parentOf(at)) {
        point(at, enter, { ...init, bubbles: false });
      }
    };
    if (from?.isConnected && from !== to) cross(from, to, "out", "leave");
    if (from !== to) cross(to, from?.isConnected ? from : void 0, "over", "enter");
    point(to, "move", middleOf(to));
    hovered = to;
  }
  function click(element) {
    const [target, init] = [innermost(element), { ...middleOf(element), detail: 1 }];
    if (point(target, "down", { ...init, buttons: 1 })) {
      const before = focused();
      element.focus?.();
      if (focused() === before && before !== element) before?.blur?.();
    }
    point(target, "up", init);
    target.dispatchEvent(new MouseEvent("click", { ...SPREADING, ...init }));
  }
  async function drag(from, to) {
    const [start, end] = [middleOf(from), middleOf(to)];
    point(from, "down", { ...start, buttons: 1 });
    const source = from.closest("[draggable=true]");
    const dataTransfer = new DataTransfer();
    const fire2 = (element, type2, at) => element.dispatchEvent(new DragEvent(type2, { ...SPREADING, ...at, dataTransfer }));
    if (source && fire2(source, "dragstart", start)) {
      await new Promise((resolve) => setTimeout(resolve));
      fire2(to, "dragenter", end);
      if (!fire2(to, "dragover", end)) fire2(to, "drop", end);
      fire2(source, "dragend", end);
      return;
    }
    for (let step = 1; step <= DRAG_MOVES; step++) {
      const clientX = start.clientX + (end.clientX - start.clientX) * step / DRAG_MOVES;
      const clientY = start.clientY + (end.clientY - start.clientY) * step / DRAG_MOVES;
      point(elementAt(clientX, clientY) ?? to, "move", { clientX, clientY, buttons: 1 });
      await new Promise((resolve) => setTimeout(resolve));
    }
    point(to, "up", end);
  }
  function tab(from, step) {
    const stops = [...document.querySelectorAll("*")].filter(
      (element) => element === from || element.tabIndex >= 0 && !element.matches(":disabled, a:not([href])") && isRendered(element)
    );
    stops.at((stops.indexOf(from) + step) % stops.length)?.focus();
  }
  function usualEffect(target, name, shift) {
    const isToggle = target.matches("input:is([type=checkbox], [type=radio])");
    const form = target instanceof HTMLInputElement ? target.form : null;
    if (name === "Tab") tab(target, shift ? -1 : 1);
    else if (name === "Escape") document.querySelector("dialog:modal")?.close();
    else if (name === " " && (isToggle || target.matches(BUTTONS))) target.click();
    else if (name === "Enter" && target.matches(`${BUTTONS}, a[href]`)) target.click();
    else if (name === "Enter" && form) {
      const submit = [...form.elements].find((own) => own.type === "submit");
      if (submit) submit.click();
      else if ([...form.elements].filter(isEditable).length < 2) form.requestSubmit();
    } else if (name === "Enter" && isEditable(target) && !target.matches("input")) {
      document.execCommand("insertLineBreak");
    } else if (name in SCROLLS && !isEditable(target)) scroll(void 0, SCROLLS[name]);
  }
  function press({ key: key2, code, key_code: keyCode, text, modifiers }) {
    const target = focused() ?? document.documentElement;
    const [altKey, ctrlKey, metaKey, shiftKey] = [1, 2, 4, 8].map((bit) => (modifiers & bit) > 0);
    const held = { altKey, ctrlKey, metaKey, shiftKey };
    const init = { ...SPREADING, ...held, key: key2, code, keyCode, which: keyCode };
    const fire2 = (type2, charCode = 0) => target.dispatchEvent(new KeyboardEvent(type2, { ...init, charCode }));
    const accepted = fire2("keydown") && (!text || fire2("keypress", text.charCodeAt(0)));
    if (accepted && !(altKey || ctrlKey || metaKey)) usualEffect(target, key2, shiftKey === true);
    fire2("keyup");
  }

  // maskagent-core/page-script/src/pictures.ts
  var ICON = 32;
  var ALWAYS = "canvas, video, embed, object, [src*=gravatar]";
  var PICTURES = "img, svg, image, input[type=image]";
  var PORTRAIT = /avatar|profile|portrait|photo|user-?(pic|im)|qr|signature/i;
  var IMAGE_PROPERTIES = ["background-image", "border-image-source", "mask-image", "content"];
  function hasImage(style) {
    return IMAGE_PROPERTIES.some((name) => style.getPropertyValue(name).includes("url("));
  }
  function isAvatar(element, style) {
    const holder = parentOf(element);
    const words = ["class", "id", "alt", "src"].map(
      (name) => element.getAttribute(name)?.slice(0, 300)
    );
    const isRound = (own) => Number.parseFloat(own.borderTopLeftRadius) >= 12;
    const framed = holder !== null && holder.clientWidth <= 2 * ICON && isRound(getComputedStyle(holder));
    const isDrawing = element.localName === "svg";
    return !isDrawing && (PORTRAIT.test(`${words} ${holder?.className}`) || isRound(style) || framed);
  }
  function isOrnament(style) {
    const sizes = style.backgroundSize.split(/[ ,]+/);
    const isSmall = sizes.some((size) => size.endsWith("px")) && sizes.every(
      (size) => size === "auto" || size.endsWith("px") && Number.parseFloat(size) <= ICON
    );
    return isSmall && style.backgroundRepeat === "no-repeat";
  }
  function hasGeneratedPicture(element) {
    return ["::before", "::after"].some((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      if (style.content === "none" || !hasImage(style)) return false;
      return !(Number.parseFloat(style.width) <= ICON && Number.parseFloat(style.height) <= ICON);
    });
  }
  function pictureIn(element, box) {
    if (element.matches(ALWAYS) || hasGeneratedPicture(element)) return "content";
    const style = getComputedStyle(element);
    const isContent = element.matches(PICTURES);
    if (!isContent && (!hasImage(style) || isOrnament(style))) return void 0;
    const isIcon = box.width <= ICON && box.height <= ICON && !isAvatar(element, style);
    return isIcon ? void 0 : isContent ? "content" : "background";
  }
  function solidBoxes(element, depth = 0) {
    return [...element.children].slice(0, 200).flatMap((child) => {
      const style = getComputedStyle(child);
      const isPlain = style.opacity === "1" && style.transform === "none" && style.filter === "none";
      const isUnclipped = style.clipPath === "none" && style.mixBlendMode === "normal";
      if (!isPlain || !isUnclipped || style.zIndex.startsWith("-")) return [];
      const isSolid = style.backgroundColor.startsWith("rgb(") && style.display !== "inline";
      const isSquare = Number.parseFloat(style.borderTopLeftRadius) <= 16;
      if (isSolid && isSquare && style.visibility === "visible") return [child];
      return depth < 8 && style.overflow === "visible" ? solidBoxes(child, depth + 1) : [];
    });
  }

  // maskagent-core/page-script/src/measure.ts
  var range = document.createRange();
  function exact(box) {
    return [box.x, box.y, box.width, box.height];
  }
  function isOnScreen([x, y, width, height]) {
    return width > 0 && height > 0 && x < innerWidth && y < innerHeight && x + width > 0 && y + height > 0;
  }
  function rawOffset(data, collapsed, offset) {
    let left = collapsed.slice(0, offset).replace(/\s/g, "").length;
    let at = 0;
    for (; at < data.length && (left > 0 || /\s/.test(data.charAt(at))); at++) {
      if (!/\s/.test(data.charAt(at))) left--;
    }
    return at;
  }
  function clipped(rect, element) {
    let [left, top, right, bottom] = [rect[0], rect[1], rect[0] + rect[2], rect[1] + rect[3]];
    for (let at = element; at && at !== document.body && at !== document.documentElement; at = parentOf(at)) {
      const style = getComputedStyle(at);
      const clips = style.overflowX !== "visible" && style.overflowY !== "visible" && style.overflow !== "clip";
      if (clips && at instanceof HTMLElement && /block|flex|grid/.test(style.display)) {
        const box = at.getBoundingClientRect();
        [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
        [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
      }
      if (style.position === "absolute" || style.position === "fixed") break;
    }
    return [left, top, right - left, bottom - top];
  }
  function bleed(element) {
    if (!element) return 1;
    const style = getComputedStyle(element);
    const shadow = [...style.textShadow.matchAll(/([\d.]+)px/g)].map((length) => Number(length[1]));
    const slant = style.fontStyle === "normal" ? 0 : Number.parseFloat(style.fontSize) / 8;
    return 1 + slant + shadow.reduce((sum, length) => sum + length, 0);
  }
  function inked(boxes, element) {
    const near = [...boxes].filter((box) => box.bottom > -innerHeight && box.top < 2 * innerHeight);
    const by = near.length ? bleed(element) : 0;
    const grown = near.map((b) => [b.x - by, b.y - by, b.width + 2 * by, b.height + 2 * by]);
    return grown.filter(isOnScreen).map((rect) => clipped(rect, element)).filter(isOnScreen);
  }
  function isUpright(element) {
    for (let at = element; at; at = parentOf(at)) {
      const style = getComputedStyle(at);
      const { is2D, a, b, c, d } = new DOMMatrix(style.transform);
      const turned = style.rotate !== "none" || style.offsetPath !== "none" || style.scale.includes("-");
      if (turned || !is2D || b !== 0 || c !== 0 || a <= 0 || d <= 0) return false;
    }
    return true;
  }
  function contentBox(frame) {
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const [across, down] = [box.width / frame.offsetWidth, box.height / frame.offsetHeight];
    const padding = (side) => Number.parseFloat(style.getPropertyValue(`padding-${side}`));
    return [
      box.x + (frame.clientLeft + padding("left")) * across,
      box.y + (frame.clientTop + padding("top")) * down,
      (frame.clientWidth - padding("left") - padding("right")) * across,
      (frame.clientHeight - padding("top") - padding("bottom")) * down
    ];
  }
  var Scene = class {
    constructor(reader, refs2, closedRoots2) {
      this.reader = reader;
      this.refs = refs2;
      this.closedRoots = closedRoots2;
      this.text = reader.writer.text();
      this.values = this.fieldValues();
      const everything = { subtree: true, childList: true, attributes: true, characterData: true };
      for (const root of reader.roots) this.observer.observe(root, everything);
      for (const root of reader.roots) root.addEventListener("scroll", this, true);
    }
    reader;
    refs;
    closedRoots;
    text;
    observer = new MutationObserver(() => this.disturb());
    values;
    /** What each element was judged to be. The page is unchanged, or the picture is not used. */
    kinds = /* @__PURE__ */ new Map();
    unsure = false;
    handleEvent() {
      this.disturb();
    }
    disturb() {
      this.unsure = true;
      this.close();
    }
    close() {
      this.observer.disconnect();
      for (const root of this.reader.roots) root.removeEventListener("scroll", this, true);
    }
    fieldValues() {
      return JSON.stringify(
        [...this.reader.fields].map((field) => field.value)
      );
    }
    textRects(segment, start, end) {
      const { source } = segment;
      if (source instanceof Element) {
        const pseudos = ["::before", "::after"].map((pseudo) => getComputedStyle(source, pseudo));
        const strays = (style) => style.position !== "static" || style.transform !== "none";
        const overflows = source.scrollWidth > source.clientWidth + 1 && source.clientWidth > 0;
        this.unsure ||= overflows || pseudos.some((style) => style.content.length > 4 && strays(style));
        return inked(source.getClientRects(), source);
      }
      const collapsed = this.text.slice(segment.start, segment.end);
      const offset = (at) => rawOffset(source.data, collapsed, Math.max(at - segment.start, 0));
      const from = offset(start);
      range.setStart(source, from);
      range.setEnd(source, from + source.data.slice(from, offset(end)).trimEnd().length);
      return inked(range.getClientRects(), parentOf(source));
    }
    rectsOf(target) {
      if (typeof target === "number") {
        const element = this.refs.element(target);
        if (!element) return [];
        range.selectNodeContents(element);
        return inked([...element.getClientRects(), ...range.getClientRects()], parentOf(element));
      }
      const [start, end] = target;
      const { segments } = this.reader.writer;
      let [low, high] = [0, segments.length];
      while (low < high) {
        const middle = low + high >> 1;
        if ((segments[middle]?.end ?? 0) <= start) low = middle + 1;
        else high = middle;
      }
      const rects = [];
      for (let segment = segments[low]; segment && segment.start < end; segment = segments[++low]) {
        rects.push(...this.textRects(segment, start, end));
      }
      return rects;
    }
    pictures() {
      const pictures = [];
      for (const element of this.reader.roots.flatMap((root) => [...root.querySelectorAll("*")])) {
        const box = element.getBoundingClientRect();
        const isCanvas = element === document.body || element === document.documentElement;
        const rect = isCanvas ? [0, 0, innerWidth, innerHeight] : exact(box);
        if (!isOnScreen(rect) || !element.checkVisibility({ checkOpacity: true })) continue;
        if (!this.kinds.has(element))
          this.kinds.set(element, pictureIn(element, new DOMRect(...rect)));
        const kind = this.kinds.get(element);
        if (!kind) continue;
        const solid = kind === "background" && isUpright(element) ? solidBoxes(element) : [];
        const holes = solid.map((inner) => exact(inner.getBoundingClientRect()));
        pictures.push({ rect: clipped(rect, element), holes });
      }
      return pictures;
    }
    opaque() {
      return this.closedRoots.flatMap((root) => {
        range.selectNodeContents(root);
        const elements = [root.host, ...root.querySelectorAll("*")];
        const boxes = elements.map((element) => element.getBoundingClientRect());
        return [...boxes, ...range.getClientRects()].map(exact).filter(isOnScreen);
      });
    }
    measure(targets, withPictures) {
      const frames = this.reader.frames.map((frame) => {
        const upright = isUpright(frame);
        const rect = upright ? contentBox(frame) : exact(frame.getBoundingClientRect());
        return { ref: this.refs.of(frame), rect, upright };
      });
      const zoomed = visualViewport && visualViewport.scale !== 1 ? visualViewport : void 0;
      return {
        targets: targets.map((target) => this.rectsOf(target)),
        pictures: withPictures ? this.pictures() : [],
        opaque: this.opaque(),
        frames,
        viewport: zoomed ? [zoomed.offsetLeft, zoomed.offsetTop, zoomed.width, zoomed.height] : [0, 0, innerWidth, innerHeight],
        unsure: this.unsure || this.observer.takeRecords().length > 0 || this.values !== this.fieldValues()
      };
    }
  };

  // maskagent-core/page-script/src/outline.ts
  var STYLES = `display position float z-index overflow flex-direction justify-content align-items gap
  margin padding border border-radius box-shadow opacity color background-color font-family
  font-size font-weight font-style line-height text-align text-decoration-line text-transform
  cursor`.split(/\s+/);
  var Outline = class {
    constructor(refs2, attributes) {
      this.refs = refs2;
      this.attributes = attributes;
    }
    refs;
    attributes;
    tags = [];
    open(element, start, depth, inline) {
      const text = (name) => name === "href" && element instanceof HTMLAnchorElement ? clip(element.href) : attribute(element, name);
      const present = this.attributes.filter((name) => element.hasAttribute(name));
      const attributes = present.map((name) => [name, text(name)]);
      const ref = this.refs.known(element);
      const tag = { name: element.localName, start, end: start, depth, inline, attributes, ref };
      if (element instanceof HTMLPreElement) {
        const lines = element.innerText.replaceAll("	", "    ").split("\n");
        tag.indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
      }
      this.tags.push(tag);
      return tag;
    }
  };
  function stylesOf(element) {
    const style = getComputedStyle(element);
    return STYLES.map((name) => `${name}: ${style.getPropertyValue(name)};`).join(" ");
  }

  // maskagent-core/page-script/src/visibility.ts
  var OFTEN_RESTYLED = "input[type=checkbox], input[type=radio], input[type=file], select";
  function isConcealed(element, style, box, display) {
    if (display === "contents") return false;
    const clipsAtAll = display !== "inline" && !display.startsWith("table");
    const tiny = box.width <= 1 || box.height <= 1;
    const away = box.right < 0 && box.right + scrollX < -200 || box.bottom < 0 && box.bottom + scrollY < -2e3;
    const hidden = style.opacity === "0" || tiny && /^(hidden|clip)$/.test(style.overflow) && clipsAtAll && !letsOut(element) || away && style.position === "absolute" && isPushedAway(style) && !reachesIn(element) || clipsAtAll && style.contentVisibility === "hidden";
    if (!hidden || element === document.body || element === document.documentElement) return false;
    return !element.matches(OFTEN_RESTYLED);
  }
  function isPushedAway(style) {
    return Number.parseFloat(style.left) < -200 || Number.parseFloat(style.top) < -2e3;
  }
  function letsOut(element) {
    return [...element.querySelectorAll("*")].some((inner) => {
      if (!(inner instanceof HTMLElement) || !inner.offsetWidth) return false;
      const parent = inner.offsetParent;
      if (parent && (element.contains(parent) || parent === element.offsetParent)) {
        if (element.contains(parent) || getComputedStyle(inner).position !== "absolute") return false;
      }
      const box = inner.getBoundingClientRect();
      return box.width > 1 && box.height > 1 && box.right > 0 && /absolute|fixed/.test(getComputedStyle(inner).position);
    });
  }
  function reachesIn(element) {
    const range3 = document.createRange();
    range3.selectNodeContents(element);
    const boxes = [range3, ...element.querySelectorAll("*")].map(
      (part) => part.getBoundingClientRect()
    );
    return boxes.some((box) => box.width > 0 && box.right + scrollX > 0 && box.bottom + scrollY > 0);
  }
  function isTextInvisible(element, style) {
    if (style.fontSize === "0px") return true;
    if (!/^rgba.*, 0\)$/.test(style.color)) return false;
    const outlined = style.getPropertyValue("-webkit-text-stroke-width") !== "0px";
    const filled = style.getPropertyValue("-webkit-text-fill-color") !== style.color;
    if (outlined || filled || style.textShadow !== "none" || element instanceof SVGElement)
      return false;
    for (let at = element; at; at = parentOf(at)) {
      if (getComputedStyle(at).backgroundClip.includes("text")) return false;
    }
    return true;
  }

  // maskagent-core/page-script/src/writer.ts
  var range2 = document.createRange();
  function boxesOf(node2) {
    range2.selectNodeContents(node2);
    return range2.getClientRects();
  }
  function distance(before, after) {
    const boxes = boxesOf(before);
    const [left, right] = [boxes[boxes.length - 1], boxesOf(after)[0]];
    if (!left || !right || right.top >= left.bottom || left.top >= right.bottom) return void 0;
    return Math.max(right.left - left.right, left.left - right.right);
  }
  function collapse(data, keepsLines) {
    if (!keepsLines) return data.replace(/\s{2,}|[^\S ]/g, " ");
    return data.replace(/\s+/g, (space) => space.includes("\n") ? "\n" : " ");
  }
  var Writer = class {
    length = 0;
    segments = [];
    /** Inside a table cell, line breaks would tear the row apart. */
    inCell = false;
    parts = [];
    pending = 0 /* None */;
    atEdge = true;
    last;
    separate(kind) {
      const allowed = this.inCell && kind > 1 /* Space */ ? 1 /* Space */ : kind;
      if (allowed > this.pending) this.pending = allowed;
    }
    /** Starts the next cell of a row, even if the one before was empty. */
    nextCell() {
      if (this.pending === 3 /* Line */) this.flush();
      this.pending = 0 /* None */;
      this.push("	");
      this.atEdge = true;
    }
    /** Writes the pending break, and returns the offset at which what follows begins. */
    flush() {
      if (this.pending === 3 /* Line */) {
        if (this.length && this.parts.at(-1) !== "\n") this.push("\n");
        this.atEdge = true;
      } else if (this.pending !== 0 /* None */ && !this.atEdge) {
        this.push(this.pending === 2 /* Beside */ ? "	" : " ");
        this.atEdge = true;
      }
      this.pending = 0 /* None */;
      return this.length;
    }
    /** Writes a stand-in for an element without text, so that its neighbours do not join up. */
    placeholder() {
      this.flush();
      this.push("\uFFFC");
      this.atEdge = false;
      this.last = void 0;
    }
    /** Writes text, and returns the offset at which it begins. */
    write(source, data, keepsLines) {
      const collapsed = collapse(data, keepsLines);
      const text = collapsed.trim();
      if (/^\s/.test(collapsed)) this.separate(collapsed[0] === "\n" ? 3 /* Line */ : 1 /* Space */);
      if (!text) return -1;
      const node2 = source instanceof Text ? source : void 0;
      const isSpelled = keepsLines && this.pending !== 2 /* Beside */;
      if (node2 && this.last && !this.atEdge && !isSpelled) this.judgeGap(this.last, node2, text);
      const start = this.flush();
      this.push(text);
      this.segments.push({ source, start, end: this.length, keepsLines });
      this.atEdge = false;
      this.last = node2;
      if (/\s$/.test(collapsed)) this.separate(collapsed.endsWith("\n") ? 3 /* Line */ : 1 /* Space */);
      return start;
    }
    /** Markup does not say whether two pieces read as one word. Their positions do. */
    judgeGap(last, node2, text) {
      const touching = this.pending === 0 /* None */ && last.parentNode !== node2.parentNode;
      if (!(touching && /^[\p{L}\p{N}]/u.test(text)) && this.pending !== 2 /* Beside */) return;
      const gap = distance(last, node2);
      if (gap !== void 0 && gap < 1.5) {
        const spaced = /\s$/.test(last.data) || /^\s/.test(node2.data);
        this.pending = spaced ? 1 /* Space */ : 0 /* None */;
      } else if (gap !== void 0) {
        this.pending = gap < 9 ? 1 /* Space */ : this.inCell ? 1 /* Space */ : 2 /* Beside */;
      } else if (!touching) {
        this.pending = 3 /* Line */;
      }
    }
    push(text) {
      this.parts.push(text);
      this.length += text.length;
    }
    text() {
      return this.parts.join("");
    }
  };

  // maskagent-core/page-script/src/reader.ts
  var SILENT = new Set("script style noscript template head datalist desc title".split(" "));
  var OPAQUE = new Set("canvas video audio embed object img".split(" "));
  var Reader = class {
    /** With a `reach`, what is further than that many pixels from the viewport is passed over. */
    constructor(refs2, listeners2, limits, reach, mayGenerate, outline) {
      this.refs = refs2;
      this.listeners = listeners2;
      this.limits = limits;
      this.reach = reach;
      this.mayGenerate = mayGenerate;
      this.outline = outline;
    }
    refs;
    listeners;
    limits;
    reach;
    mayGenerate;
    outline;
    writer = new Writer();
    nodes = [];
    heights = [];
    fields = /* @__PURE__ */ new Set();
    roots = [document];
    frames = [];
    skipped = [false, false];
    limit;
    /** Nodes that have begun, but whose first text is still to come. */
    opening = [];
    top;
    visited = 0;
    onScreen;
    began = performance.now();
    height = innerHeight;
    read() {
      const root = document.documentElement;
      if (root) this.element(root, { depth: 0, row: false, pointer: false });
    }
    withinLimits(depth) {
      const { elements, text, milliseconds } = this.limits;
      if (depth > this.limits.depth) {
        this.limit ??= "depth";
        return false;
      }
      if (++this.visited > elements) this.limit = "elements";
      else if (this.writer.length > text) this.limit = "text";
      else if (this.visited % 512 === 0 && performance.now() - this.began > milliseconds) {
        this.limit = "time";
      }
      return !this.stopped();
    }
    stopped() {
      return this.limit !== void 0 && this.limit !== "depth";
    }
    isOutOfReach(element, box) {
      if (this.reach === void 0 || box.height === 0) return false;
      const below = box.top > this.height + this.reach;
      if (!below && box.bottom >= -this.reach) return false;
      if (!below && (element.localName === "thead" || element.matches("tr:first-child, tr:first-child *"))) {
        return false;
      }
      this.onScreen ??= ancestorsOfWhatShows();
      if (this.onScreen.has(element)) return false;
      this.skipped[below ? 1 : 0] = true;
      this.writer.separate(3 /* Line */);
      return true;
    }
    element(element, outer) {
      const tag = element.localName;
      if (SILENT.has(tag) || !this.withinLimits(outer.depth)) return;
      const box = element.getBoundingClientRect();
      if (this.isOutOfReach(element, box)) return;
      const style = getComputedStyle(element);
      const display = style.display;
      if (display === "none" || display === "") return;
      if (tag === "br") {
        this.writer.separate(3 /* Line */);
        return;
      }
      const isCell = display === "table-cell";
      if (isCell && element.previousElementSibling) this.writer.nextCell();
      if (isConcealed(element, style, box, display)) return;
      const inline = display.startsWith("inline") || display === "contents" || display === "ruby";
      const svgText = tag === "text" && element instanceof SVGElement;
      const flows = (inline || isCell || tag === "tspan") && !svgText;
      const edge = flows ? 0 /* None */ : outer.row ? 2 /* Beside */ : 3 /* Line */;
      this.writer.separate(edge);
      if (!inline && box.height > 0) this.top = box.top;
      const visible = style.visibility === "visible";
      const role = visible ? controlRole(element) : void 0;
      const pointer = role !== void 0 || !outer.pointer && style.cursor === "pointer";
      const node2 = visible ? this.describe(element, role, pointer, style, box) : void 0;
      if (node2) {
        this.nodes.push(node2);
        this.opening.push(node2);
      }
      const outlined = this.outline?.open(element, this.writer.length, outer.depth, flows && !isCell);
      if (node2?.field || tag === "input" || tag === "iframe" || tag === "frame" || OPAQUE.has(tag)) {
        if (node2) this.standIn(box);
      } else if (tag !== "select" && tag !== "textarea") {
        const wasInCell = this.writer.inCell;
        if (isCell && box.height < 160) this.writer.inCell = true;
        const sideways = display.endsWith("flex") && style.flexDirection.startsWith("row");
        const row = sideways || display.endsWith("grid") || display === "contents" && outer.row;
        const inner = { depth: outer.depth + 1, row, pointer: pointer || outer.pointer };
        this.content(element, style, visible, inner);
        this.writer.inCell = wasInCell;
      }
      if (node2) this.close(node2, element, box);
      if (outlined) outlined.end = this.writer.length;
      if (!inline && box.height > 200) this.heights.push(this.writer.length, Math.round(box.bottom));
      this.writer.separate(edge);
    }
    describe(element, role, pointer, style, box) {
      if (role) {
        if (isField(role)) this.fields.add(element);
        return describeControl(element, role, this.refs.of(element));
      }
      const tag = element.localName;
      const part = (kind, more = {}) => {
        return { role: kind, start: 0, end: 0, ...more };
      };
      if (tag === "iframe" || tag === "frame") {
        if (box.width < 4 || box.height < 4) return void 0;
        this.frames.push(element);
        return part("frame", {
          ref: this.refs.of(element),
          name: labelOf(element),
          rect: toRect(box)
        });
      }
      const aria = element.getAttribute("role");
      if (tag === "dialog" || aria === "dialog" || aria === "alertdialog") {
        return part("dialog", { name: labelOf(element) });
      }
      if ((pointer || this.hasListener(element)) && this.couldBeTarget(element, box)) {
        return describeControl(element, "clickable", this.refs.of(element));
      }
      if (OPAQUE.has(tag) || tag === "svg") {
        const title = tag === "svg" ? clip(element.querySelector(":scope > title")?.textContent) : "";
        const name = attribute(element, "alt") || labelOf(element) || title;
        const isPicture = tag === "img" || tag === "svg";
        return name || !isPicture ? part(isPicture ? "image" : tag, { name }) : void 0;
      }
      if (/^h[1-6]$/.test(tag) || aria === "heading") {
        return part("heading", { level: Number(element.getAttribute("aria-level") ?? tag[1]) || 2 });
      }
      if (box.height > 30 && element !== document.body && element !== document.documentElement) {
        if (canScroll(element, style)) {
          const up = element.scrollTop > 1;
          const down = element.scrollTop + element.clientHeight < element.scrollHeight - 1;
          const states = [up && "more-above", down && "more-below"].filter((s) => s !== false);
          return part("scrollable", { ref: this.refs.of(element), states, rect: toRect(box) });
        }
      }
      if (tag === "table" || aria === "table" || aria === "grid") return part("table");
      return tag === "li" && style.listStyleType !== "none" ? part("item") : void 0;
    }
    hasListener(element) {
      return this.listeners.has(element) || element.matches("[onclick], [draggable=true]");
    }
    /** Large containers listen for their children, and a label stands for its field. */
    couldBeTarget(element, box) {
      if (element instanceof HTMLLabelElement && element.control) return !isRendered(element.control);
      const area = box.width * box.height;
      return area > 0 && area < innerWidth * this.height / 3 && !element.matches("html, body, form");
    }
    content(element, style, shown, inner) {
      const generates = shown && this.mayGenerate(element);
      if (generates) this.generated(element, "::before");
      let keepsLines;
      let invisible;
      for (const child of this.childrenOf(element)) {
        if (this.stopped()) return;
        const type2 = child.nodeType;
        if (type2 === Node.ELEMENT_NODE) this.element(child, inner);
        else if (type2 === Node.TEXT_NODE && shown) {
          const { data } = child;
          if (!/\S/.test(data) && !keepsLines && element.localName !== "pre") {
            this.writer.separate(1 /* Space */);
          } else {
            invisible ??= isTextInvisible(element, style);
            keepsLines ??= /^(pre|break-spaces)/.test(style.whiteSpace);
            if (!invisible) this.write(child, data, keepsLines);
          }
        }
      }
      if (generates) this.generated(element, "::after");
    }
    childrenOf(element) {
      if (element.shadowRoot) {
        this.roots.push(element.shadowRoot);
        return element.shadowRoot.childNodes;
      }
      if (element instanceof HTMLSlotElement) {
        const assigned = element.assignedNodes();
        if (assigned.length) return assigned;
      }
      if (element instanceof HTMLDetailsElement && !element.open) {
        return element.querySelectorAll(":scope > summary");
      }
      const children = [];
      for (let child = element.firstChild; child; child = child.nextSibling) children.push(child);
      return children;
    }
    /** Text that CSS puts before or after an element. Icon fonts and ornaments say nothing. */
    generated(element, pseudo) {
      const style = getComputedStyle(element, pseudo);
      const content = style.content;
      if (content.length < 3 || !content.includes('"') || style.display === "none") return;
      const strings = content.replace(/url\(".*?"\)/g, "").matchAll(/"((?:[^"\\]|\\.)*)"/g);
      const text = [...strings].map((match) => unescapeCss(match[1] ?? "")).join("");
      if (/[\p{L}\p{N}@]/u.test(text) && style.visibility === "visible" && style.opacity !== "0") {
        this.write(element, text, false);
      }
    }
    write(source, data, keepsLines) {
      const room = this.limits.text - this.writer.length;
      if (data.length > room) this.limit = "text";
      const start = this.writer.write(source, data.slice(0, Math.max(room, 0)), keepsLines);
      if (start >= 0) this.begin(start);
    }
    standIn(box) {
      this.top = box.top;
      this.begin(this.writer.flush());
      this.writer.placeholder();
    }
    begin(offset) {
      if (this.opening.length) {
        for (const node2 of this.opening) node2.start = offset;
        this.opening = [];
      }
      if (this.top !== void 0) this.heights.push(offset, Math.round(this.top));
      this.top = void 0;
    }
    close(node2, element, box) {
      if (this.opening.includes(node2)) {
        const worthShowing = node2.ref !== void 0 ? box.width * box.height > 0 : Boolean(node2.name);
        if (!worthShowing) {
          this.opening.pop();
          this.nodes.pop();
          return;
        }
        this.standIn(box);
        if (node2.ref !== void 0 && !node2.name) node2.hint = hintOf(element);
      }
      node2.end = this.writer.length;
    }
  };
  function unescapeCss(text) {
    return text.replace(
      /\\(?:([0-9a-f]{1,6}) ?|(.))/gi,
      (_, hex, plain) => hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : plain ?? ""
    );
  }
  function ancestorsOfWhatShows() {
    const shown = [...document.querySelectorAll("dialog[open], [role*=dialog]")];
    for (const across of [0.1, 0.5, 0.9]) {
      for (const down of [0.03, 0.5, 0.97])
        shown.push(elementAt(across * innerWidth, down * innerHeight));
    }
    const ancestors = /* @__PURE__ */ new Set();
    for (let at of shown) for (; at && !ancestors.has(at); at = parentOf(at)) ancestors.add(at);
    return ancestors;
  }

  // maskagent-core/page-script/src/refs.ts
  var Refs = class {
    next = 1;
    numbers = /* @__PURE__ */ new WeakMap();
    elements = /* @__PURE__ */ new Map();
    cleanup = new FinalizationRegistry((ref) => this.elements.delete(ref));
    of(element) {
      let ref = this.numbers.get(element);
      if (ref === void 0) {
        ref = this.next++;
        this.numbers.set(element, ref);
        this.elements.set(ref, new WeakRef(element));
        this.cleanup.register(element, ref);
      }
      return ref;
    }
    known(element) {
      return this.numbers.get(element);
    }
    element(ref) {
      const element = this.elements.get(ref)?.deref();
      return element?.isConnected ? element : void 0;
    }
  };

  // maskagent-core/page-script/src/selector.ts
  var ATTRIBUTES = `id class name type role href for placeholder title alt aria-label autocomplete
  disabled required readonly contenteditable action method rel lang data-testid data-test data-qa
  data-cy value`.split(/\s+/);
  var FIXED_VALUE = "button, input:is([type=submit], [type=button], [type=radio], [type=checkbox])";
  function attributesIn(selector) {
    const lower = selector.toLowerCase();
    const shorthand = { id: "#", class: "." };
    return ATTRIBUTES.filter(
      (name) => lower.includes(name) || lower.includes(shorthand[name] ?? name)
    );
  }
  function shownValue(element, name) {
    return name === "value" && !element.matches(FIXED_VALUE) ? null : element.getAttribute(name);
  }
  function testedValues(selector) {
    const values = /* @__PURE__ */ new Set();
    for (const name of attributesIn(selector)) {
      for (const element of roots().flatMap((root) => [...root.querySelectorAll(`[${name}]`)])) {
        values.add(shownValue(element, name) ?? "");
      }
    }
    return [...values].filter((value) => value.length <= 4e3);
  }
  function matches(selector, masked) {
    const names = attributesIn(selector);
    const inert = document.implementation.createHTMLDocument("");
    const originals = /* @__PURE__ */ new Map();
    const copy = (root) => {
      const fragment = inert.createDocumentFragment();
      const copies = /* @__PURE__ */ new Map([[root, fragment]]);
      for (const element of root.querySelectorAll("*")) {
        const tag = /^[a-z][a-z0-9-]*$/i.test(element.localName) ? element.localName : "span";
        const twin = inert.createElement(tag);
        for (const name of names) {
          const value = shownValue(element, name);
          const safe = value === null ? void 0 : masked.get(value);
          if (safe !== void 0) twin.setAttribute(name, safe);
        }
        copies.get(element.parentNode)?.appendChild(twin);
        copies.set(element, twin);
        originals.set(twin, element);
      }
      return fragment;
    };
    const fragments = roots().map(copy);
    try {
      const found = fragments.flatMap((fragment) => [...fragment.querySelectorAll(selector)]);
      return found.flatMap((twin) => originals.get(twin) ?? []);
    } catch {
      return void 0;
    }
  }

  // maskagent-core/page-script/src/settle.ts
  function settle(quiet, most) {
    const began = performance.now();
    let changed = began;
    const observer = new MutationObserver(() => {
      changed = performance.now();
    });
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true
    });
    const isMoving = (animation) => animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) < 2e3;
    return new Promise((resolve) => {
      const check = () => {
        const now = performance.now();
        const still = now - changed >= quiet && document.readyState !== "loading";
        const calm = still && !document.getAnimations().some(isMoving);
        if (!calm && now - began < most) {
          setTimeout(check, 10);
          return;
        }
        observer.disconnect();
        resolve({ calm, waited: Math.ceil(now - began) });
      };
      setTimeout(check, quiet);
    });
  }

  // maskagent-core/page-script/src/snapshot.ts
  var UNTYPED = /^(hidden|checkbox|radio|button|submit|reset|image|file|range|color)$/;
  var MAX_OTHER_FIELDS = 500;
  var documentId = crypto.getRandomValues(new Uint32Array(2)).join("-");
  function place() {
    const inherits = window.frameElement !== null;
    return { document: documentId, url: location.href.slice(0, 16e3), origin, inherits };
  }
  function otherFields(reader) {
    const all = reader.roots.flatMap((root) => [
      ...root.querySelectorAll("input, textarea")
    ]);
    const filled = all.filter((f) => f.value && !UNTYPED.test(f.type) && !reader.fields.has(f));
    filled.sort((a, b) => Number(b.type === "password") - Number(a.type === "password"));
    return filled.slice(0, MAX_OTHER_FIELDS).map(describeField);
  }
  function snapshot(reader, limits, nextRef) {
    const scroller = document.scrollingElement;
    const down = scroller ? scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop : 0;
    const partial = reader.skipped.includes(true);
    return {
      place: place(),
      title: clip(document.title),
      text: reader.writer.text(),
      nodes: reader.nodes,
      tags: reader.outline?.tags ?? [],
      heights: reader.heights,
      viewport: [innerWidth, innerHeight],
      scroll: [Math.round(scrollY), Math.round(down)],
      skipped: reader.skipped,
      rest: partial ? (document.body?.innerText ?? "").slice(0, limits.text) : "",
      otherFields: otherFields(reader),
      limit: reader.limit,
      nextRef
    };
  }

  // maskagent-core/page-script/src/tabs.ts
  function stayInTab() {
    const opensTab = (own) => {
      const target = own || document.querySelector("base")?.target || "";
      const isFrame = document.querySelector(`iframe[name="${CSS.escape(target)}"]`) !== null;
      return !/^(|_self|_top|_parent)$/.test(target) && !isFrame && window === window.top;
    };
    const onClick = (event) => {
      const link = event.composedPath().find((node2) => node2 instanceof HTMLAnchorElement);
      if (!link || event.defaultPrevented || link.hasAttribute("download")) return;
      if (!opensTab(link.target) || !link.href.startsWith("http")) return;
      event.preventDefault();
      location.assign(link.href);
    };
    const onSubmit = ({ target: form }) => {
      if (!(form instanceof HTMLFormElement) || !opensTab(form.getAttribute("target") ?? "")) return;
      form.setAttribute("target", "_self");
    };
    const signal = AbortSignal.timeout(1e3);
    addEventListener("click", onClick, { signal });
    addEventListener("submit", onSubmit, { signal });
  }

  // maskagent-core/page-script/src/typing.ts
  var PICKED = /^(date|month|week|time|datetime-local|range|color)$/;
  var MAX_KEYSTROKES = 300;
  function isInput(element) {
    return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  }
  function fire(element, type2) {
    element.dispatchEvent(new Event(type2, { bubbles: true, composed: type2 === "input" }));
  }
  function key(element, type2, name) {
    const typed = name.length === 1;
    const down = typed ? /\w/.test(name) ? name.toUpperCase().charCodeAt(0) : 229 : 8;
    const keyCode = type2 === "keypress" ? name.charCodeAt(0) : down;
    const charCode = type2 === "keypress" ? keyCode : 0;
    const init = { key: name, keyCode, which: keyCode, charCode, cancelable: true };
    return element.dispatchEvent(new KeyboardEvent(type2, { ...init, bubbles: true, composed: true }));
  }
  function strike(element, name, data) {
    const inputType = data === null ? "deleteContentBackward" : "insertText";
    const init = { inputType, data, bubbles: true, cancelable: true, composed: true };
    const accepted = key(element, "keydown", name) && (data === null || key(element, "keypress", name)) && element.dispatchEvent(new InputEvent("beforeinput", init));
    if (accepted && focused() === element) {
      document.execCommand(data === null ? "delete" : "insertText", false, data ?? void 0);
    }
    key(element, "keyup", name);
  }
  function selectAll(element) {
    if (isInput(element)) element.select();
    else getSelection()?.selectAllChildren(element);
  }
  var swallowing;
  function commit(element) {
    const value = element.value;
    swallowing?.abort();
    const own = new AbortController();
    swallowing = own;
    const swallow = (event) => {
      if (event.target !== element || !event.isTrusted) return;
      own.abort();
      if (element.value === value) event.stopImmediatePropagation();
    };
    fire(element, "change");
    element.getRootNode().addEventListener("change", swallow, { capture: true, signal: own.signal });
  }
  function forPicker(type2, text) {
    const two = (number) => String(number).padStart(2, "0");
    const clock = /^(\d{1,2}):(\d\d) ?(?:([ap])\.?m\.?)?$/i.exec(text);
    if (type2 === "time" && clock) {
      const [, hour, minute, half] = clock;
      return `${two(half ? Number(hour) % 12 + (/p/i.test(half) ? 12 : 0) : hour)}:${minute}`;
    }
    const date = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/.exec(text);
    if (type2 !== "date" || !date) return text;
    const [, first, second, year] = date;
    const parts = new Intl.DateTimeFormat().formatToParts().map((part) => part.type);
    const usual = parts.indexOf("day") < parts.indexOf("month");
    const dayFirst = Number(first) > 12 || usual && Number(second) <= 12;
    return `${year}-${two(dayFirst ? second : first)}-${two(dayFirst ? first : second)}`;
  }
  function type(element, text, leave) {
    if (!(element instanceof HTMLElement)) return void 0;
    const content = () => isInput(element) ? element.value : element.innerText.trim();
    element.focus();
    if (element instanceof HTMLInputElement && PICKED.test(element.type)) {
      const given = forPicker(element.type, text.trim());
      element.value = given;
      fire(element, "input");
      fire(element, "change");
      return { value: content(), given };
    }
    if (focused() !== element || !(isInput(element) || element.isContentEditable)) return void 0;
    if (content()) {
      selectAll(element);
      strike(element, "Backspace", null);
    }
    const isBox = (box) => isInput(box) && box.maxLength === 1;
    let target = element;
    for (const piece of text.length > MAX_KEYSTROKES ? [text] : text) {
      if (isBox(element) && isBox(focused())) target = focused();
      else if (focused() !== target) target.focus();
      strike(target, piece.length > 2 ? "Unidentified" : piece, piece);
    }
    if (leave) target.blur();
    else if (isInput(element) && focused() === element) commit(element);
    return { value: content(), given: text };
  }
  function choose(element, index) {
    const option = element instanceof HTMLSelectElement ? element.options[index] : void 0;
    if (!option) return false;
    element.focus();
    option.selected = true;
    fire(element, "input");
    fire(element, "change");
    return true;
  }
  function fileInputFor(element) {
    const own = element instanceof HTMLLabelElement ? element.control : element;
    if (own?.matches("input[type=file]")) return own;
    let around = element;
    for (let level = 0; around && level < 4; level++, around = around.parentElement) {
      const inputs = around.querySelectorAll("input[type=file]");
      if (inputs.length) return inputs.length === 1 ? inputs[0] : void 0;
    }
    return void 0;
  }

  // maskagent-core/page-script/src/main.ts
  var SMALL_PAGE = 600;
  var refs = new Refs();
  var listeners = /* @__PURE__ */ new WeakSet();
  var closedRoots = [];
  var scene;
  function shortText(inner) {
    let element = inner;
    while (element.parentElement && getComputedStyle(element).display === "inline") {
      element = element.parentElement;
    }
    const text = labelOf(element) || textOf(element);
    return text.length <= 2e3 ? clip(text) : "";
  }
  function report(result) {
    if ("point" in result) return result;
    return { cover: result.cover && { text: shortText(result.cover) } };
  }
  async function onElement(request, element) {
    switch (request.op) {
      case "inspect": {
        const node2 = describeControl(element, controlRole(element) ?? "clickable", request.ref);
        const text = node2.field ? "" : clip(textOf(element));
        return { node: node2, text, place: place(), rendered: isRendered(element) };
      }
      case "aim":
        if (request.stay) stayInTab();
        if (await staysDisabled(element)) return { disabled: true };
        return report(await aim(element, request.scroll));
      case "takeFocus":
        if (request.stay) stayInTab();
        return takeFocus(element);
      case "styles":
        return stylesOf(element);
      case "fileInput": {
        const input = fileInputFor(element);
        return { ref: input && refs.of(input), nextRef: refs.next };
      }
      case "through":
        return report(through(element, request.point));
      case "click":
        click(element);
        return true;
      case "hover":
        hover(element);
        return true;
      case "drag": {
        const to = refs.element(request.to);
        return to ? drag(element, to).then(() => true) : null;
      }
      case "type":
        return type(element, request.text, request.leave) ?? {};
      case "choose":
        return choose(element, request.index);
    }
  }
  function answer(request) {
    if ("nextRef" in request) refs.next = Math.max(refs.next, request.nextRef);
    switch (request.op) {
      case "snapshot": {
        const small = document.getElementsByTagName("*").length < SMALL_PAGE;
        const reach = small ? void 0 : request.reach ?? void 0;
        const mayGenerate = request.watch ? () => true : generators();
        const outline = request.outline ? new Outline(refs, request.outline) : void 0;
        const reader = new Reader(refs, listeners, request.limits, reach, mayGenerate, outline);
        reader.read();
        scene?.close();
        scene = request.watch ? new Scene(reader, refs, closedRoots) : void 0;
        closedRoots = [];
        return snapshot(reader, request.limits, refs.next);
      }
      case "measure": {
        const measurement = scene?.measure(request.targets, request.pictures) ?? null;
        if (request.last) {
          scene?.close();
          scene = void 0;
        }
        return measurement;
      }
      case "testedValues":
        return testedValues(request.selector);
      case "find": {
        const shown = matches(request.selector, new Map(request.masked))?.filter(isRendered);
        const first = shown?.slice(0, 40).map((element) => refs.of(element));
        return { refs: first, count: shown?.length ?? 0, nextRef: refs.next };
      }
      case "scroll": {
        const element = request.ref === null ? void 0 : refs.element(request.ref);
        if (request.ref !== null && !element) return null;
        return scroll(element, request.direction ?? void 0);
      }
      case "settle":
        return settle(request.quiet, request.most);
      case "pause":
        return new Promise((resolve) => setTimeout(() => resolve(Date.now()), request.milliseconds));
      case "press":
        press(request.key);
        return true;
      case "today": {
        const now = /* @__PURE__ */ new Date();
        return [now.getFullYear(), now.getMonth() + 1, now.getDate(), now.getDay()];
      }
      case "focus":
        return { ...focusOf(refs), nextRef: refs.next };
      default: {
        const element = refs.element(request.ref);
        return element ? onElement(request, element) : null;
      }
    }
  }
  async function handle(request) {
    const json = JSON.stringify(await answer(JSON.parse(request)));
    return json.includes("\\ud") ? json.replace(/\\\\|\\ud[89a-f]../g, (m) => m.length > 2 ? "\uFFFD" : m) : json;
  }
  function node(ref) {
    return ref === 0 ? document : refs.element(ref);
  }
  function note(...nodes) {
    for (const found of nodes) {
      if (found instanceof ShadowRoot) closedRoots.push(found);
      else if (found instanceof Element) listeners.add(found);
    }
  }
  return __toCommonJS(main_exports);
})();
