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
    element: () => element,
    handle: () => handle,
    listen: () => listen
  });

  // maskagent-core/page-script/src/dom.ts
  var MAX_ATTRIBUTE = 4e3;
  function clip(text) {
    return (text ?? "").slice(0, MAX_ATTRIBUTE).replace(/\s+/g, " ").trim();
  }
  function attribute(element2, name) {
    return clip(element2.getAttribute(name));
  }
  function parentOf(node) {
    const parent = node.assignedSlot ?? node.parentNode;
    return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
  function isInside(node, ancestor) {
    for (let at = node; at; at = parentOf(at)) if (at === ancestor) return true;
    return false;
  }
  function elementAt(x, y) {
    let element2 = document.elementFromPoint(x, y);
    while (element2?.shadowRoot) {
      const inner = element2.shadowRoot.elementFromPoint(x, y);
      if (!inner || inner === element2) break;
      element2 = inner;
    }
    return element2;
  }
  function focused() {
    let element2 = document.activeElement;
    while (element2?.shadowRoot?.activeElement) element2 = element2.shadowRoot.activeElement;
    return element2;
  }
  function roots() {
    const all = [document];
    for (const root of all) {
      for (const element2 of root.querySelectorAll("*")) {
        if (element2.shadowRoot) all.push(element2.shadowRoot);
      }
    }
    return all;
  }
  function toRect(box) {
    return [Math.round(box.x), Math.round(box.y), Math.round(box.width), Math.round(box.height)];
  }
  function isRendered(element2) {
    return element2.checkVisibility({ checkVisibilityCSS: true });
  }
  function canScroll(element2, style) {
    return /auto|scroll/.test(style.overflowY) && element2.scrollHeight > element2.clientHeight + 4;
  }

  // maskagent-core/page-script/src/fields.ts
  var FIELDS = "input:not([type=hidden]), select, textarea";
  var MAX_OPTIONS = 2e3;
  var MAX_VALUE = 2e5;
  var everConcealed = /* @__PURE__ */ new WeakSet();
  function textOf(node) {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches(`${FIELDS}, script, style`)) return "";
    if (node instanceof HTMLElement && node.isContentEditable) return "";
    if (node instanceof HTMLSlotElement) {
      return node.assignedNodes({ flatten: true }).map(textOf).join("");
    }
    if (node instanceof HTMLElement && !node.querySelector(`${FIELDS}, slot, [contenteditable]`)) {
      return node.innerText;
    }
    const shown = [...node.childNodes].filter((c) => !(c instanceof Element) || isShown(c));
    return shown.map(textOf).join(" ");
  }
  function isShown(element2) {
    return element2 instanceof HTMLSlotElement || isRendered(element2);
  }
  function labelOf(element2) {
    const root = element2.getRootNode();
    const ids = element2.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const named = ids.map((id) => root.getElementById(id)).filter((label) => label !== null);
    const labels = "labels" in element2 ? [...element2.labels ?? []] : [];
    return clip(named.map(textOf).join(" ")) || attribute(element2, "aria-label") || clip(labels.map(textOf).join(" ")) || attribute(element2, "title");
  }
  function textBefore(element2, pastFields) {
    let at = element2;
    for (let level = 0; at && level < 5; level++, at = parentOf(at)) {
      let looked = 0;
      for (let node = at.previousSibling; node && looked < 8; node = node.previousSibling) {
        looked++;
        if (node instanceof Element && !isShown(node)) continue;
        if (node instanceof Element && (node.matches(FIELDS) || node.querySelector(FIELDS))) {
          if (pastFields) continue;
          return "";
        }
        if (node instanceof Element && node.childElementCount > 12) return "";
        const text = textOf(node).trim().split("\n").pop() ?? "";
        if (new RegExp("\\p{L}", "u").test(text)) return text.length <= 120 ? clip(text) : "";
      }
    }
    return "";
  }
  function groupOf(element2) {
    const group = element2.closest("fieldset, [role=group]");
    const legend = group?.querySelector(":scope > legend");
    const name = legend ? clip(textOf(legend)) : group ? labelOf(group) : "";
    return name || textBefore(parentOf(element2) ?? element2, true);
  }
  function typeOf(element2) {
    if (element2 instanceof HTMLInputElement) return element2.type;
    return element2.matches("select, textarea") ? element2.localName : "editable";
  }
  function contentOf(element2) {
    if (element2 instanceof HTMLSelectElement) {
      return [...element2.selectedOptions].map((option) => option.label).join(", ");
    }
    if (element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement) {
      return element2.value;
    }
    return element2 instanceof HTMLElement ? element2.innerText.trim() : "";
  }
  function describeField(element2) {
    const type2 = typeOf(element2);
    const security = getComputedStyle(element2).getPropertyValue("-webkit-text-security");
    if (type2 === "password" || security && security !== "none") everConcealed.add(element2);
    const label = labelOf(element2);
    const field = {
      facts: {
        type: type2,
        autocomplete: attribute(element2, "autocomplete"),
        name: attribute(element2, "name") || attribute(element2, "formcontrolname"),
        id: attribute(element2, "id") || attribute(element2, "data-testid"),
        class: attribute(element2, "class"),
        label,
        placeholder: attribute(element2, "placeholder") || attribute(element2, "aria-placeholder"),
        nearby: label ? "" : textBefore(element2, false),
        group: groupOf(element2),
        concealed: everConcealed.has(element2),
        search: element2.closest("search, [role=search], [role=searchbox]") !== null
      },
      value: contentOf(element2).slice(0, MAX_VALUE)
    };
    if (element2 instanceof HTMLSelectElement) {
      field.options = [...element2.options].slice(0, MAX_OPTIONS).map((option) => ({
        label: clip(option.label),
        value: clip(option.value),
        selected: option.selected || void 0,
        disabled: option.matches(":disabled") || void 0
      }));
    } else if (element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement) {
      if (element2.maxLength > 0) field.maxLength = element2.maxLength;
      field.pattern = element2.getAttribute("pattern")?.slice(0, 200);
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
  function controlRole(element2) {
    switch (element2.localName) {
      case "input":
        return INPUT_ROLES[element2.type] ?? "textbox";
      case "textarea":
        return "textbox";
      case "select":
        return "select";
    }
    if (!element2.hasAttributes() && element2.localName !== "button") {
      return element2.localName === "summary" ? "button" : void 0;
    }
    if (element2.hasAttribute("contenteditable") && element2.isContentEditable) {
      return "textbox";
    }
    const role = element2.getAttribute("role");
    if (role && ARIA_CONTROLS.has(role)) return role === "searchbox" ? "textbox" : role;
    if (element2.localName === "button" || element2.localName === "summary") return "button";
    return element2.localName === "a" && element2.hasAttribute("href") ? "link" : void 0;
  }
  function isField(role) {
    return role === "textbox" || role === "select";
  }
  function statesOf(element2) {
    const states = ARIA_STATES.filter((state) => element2.getAttribute(`aria-${state}`) === "true");
    const control = element2;
    if (element2.getAttribute("aria-expanded") === "false") states.push("collapsed");
    if (element2.localName === "summary") {
      states.push(element2.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
    }
    if (!("form" in element2)) return states;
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
  function nameOf(element2, role) {
    if (element2 instanceof HTMLInputElement && role === "button") {
      const caption = element2.type === "image" ? element2.alt : element2.value;
      return clip(caption) || labelOf(element2) || element2.type;
    }
    const label = labelOf(element2) || attribute(element2, "alt");
    if (label || !(element2 instanceof HTMLInputElement)) return label;
    const after = element2.nextSibling?.textContent ?? "";
    return after.length <= 120 ? clip(after) : "";
  }
  function describeControl(element2, role, ref) {
    const node = { role, ref, start: 0, end: 0 };
    node.rect = toRect(element2.getBoundingClientRect());
    const states = statesOf(element2);
    if (states.length) node.states = states;
    if (isField(role)) node.field = describeField(element2);
    else node.name = nameOf(element2, role) || void 0;
    if (element2 instanceof HTMLAnchorElement && element2.href) node.href = clip(element2.href);
    return node;
  }
  function hintOf(element2) {
    const icon = element2.querySelector("[class]");
    const classes = attribute(element2, "class") || (icon ? attribute(icon, "class") : "");
    return clip(`${attribute(element2, "id")} ${classes}`);
  }

  // maskagent-core/page-script/src/pointer.ts
  function isDisabled(element2) {
    return element2.matches(":disabled, [aria-disabled=true]");
  }
  async function staysDisabled(element2) {
    if (!isDisabled(element2)) return false;
    focused()?.blur?.();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return isDisabled(element2);
  }
  function tryToHit(targets) {
    let cover = null;
    for (const box of targets.flatMap((target) => [...target.getClientRects()].slice(0, 4))) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right - left < 1 || bottom - top < 1) continue;
      for (const share of [0.5, 0.15, 0.85]) {
        const point = [left + (right - left) * share, top + (bottom - top) * share];
        const hit = elementAt(...point);
        if (targets.some((target) => isInside(hit, target))) return { point };
        cover ??= hit;
      }
    }
    return { cover };
  }
  function aim(element2) {
    const labels = element2 instanceof HTMLInputElement ? [...element2.labels ?? []] : [];
    const targets = [element2, ...labels];
    const first = window === window.top ? tryToHit(targets) : void 0;
    if (first && "point" in first) return first;
    element2.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return tryToHit(targets);
  }
  function through(frame, [x, y]) {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const { offsetWidth, offsetHeight } = frame;
    const left = frame.clientLeft + Number.parseFloat(style.paddingLeft);
    const top = frame.clientTop + Number.parseFloat(style.paddingTop);
    const point = [
      box.left + (left + x) * box.width / offsetWidth,
      box.top + (top + y) * box.height / offsetHeight
    ];
    const hit = elementAt(...point);
    return hit === frame ? { point } : { cover: hit };
  }
  function dispatchClick(element2) {
    const init = { bubbles: true, cancelable: true, composed: true, view: window };
    element2.dispatchEvent(new PointerEvent("pointerdown", init));
    element2.dispatchEvent(new MouseEvent("mousedown", init));
    element2.focus?.();
    element2.dispatchEvent(new PointerEvent("pointerup", init));
    element2.dispatchEvent(new MouseEvent("mouseup", init));
    element2.dispatchEvent(new MouseEvent("click", init));
  }
  function panesAround(element2) {
    const panes = [];
    for (let at = element2; at; at = parentOf(at)) {
      if (canScroll(at, getComputedStyle(at))) panes.push(at);
    }
    return panes;
  }
  function scroll(element2, direction) {
    if (element2 && !direction) {
      const before = element2.getBoundingClientRect().top;
      element2.scrollIntoView({ block: "center", behavior: "instant" });
      return element2.getBoundingClientRect().top !== before;
    }
    const page = document.scrollingElement ? [document.scrollingElement] : [];
    const panes = element2 ? [...panesAround(element2), ...page] : [...page, ...panesAround(elementAt(innerWidth / 2, innerHeight / 2)).reverse()];
    return panes.some((pane) => {
      const before = pane.scrollTop;
      const whole = direction === "top" || direction === "bottom";
      const distance2 = whole ? pane.scrollHeight : Math.min(pane.clientHeight, innerHeight) * 0.85;
      const sign = direction === "up" || direction === "top" ? -1 : 1;
      pane.scrollBy({ top: sign * distance2, behavior: "instant" });
      return pane.scrollTop !== before;
    });
  }

  // maskagent-core/page-script/src/writer.ts
  var range = document.createRange();
  function boxesOf(node) {
    range.selectNodeContents(node);
    return range.getClientRects();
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
      const node = source instanceof Text ? source : void 0;
      if (node && this.last && !this.atEdge) this.judgeGap(this.last, node, text);
      const start = this.flush();
      this.push(text);
      this.segments.push({ source, start, end: this.length, keepsLines });
      this.atEdge = false;
      this.last = node;
      if (/\s$/.test(collapsed)) this.separate(collapsed.endsWith("\n") ? 3 /* Line */ : 1 /* Space */);
      return start;
    }
    /** Markup does not say whether two pieces read as one word. Their positions do. */
    judgeGap(last, node, text) {
      const touching = this.pending === 0 /* None */ && last.parentNode !== node.parentNode;
      if (!(touching && /^[\p{L}\p{N}]/u.test(text)) && this.pending !== 2 /* Beside */) return;
      const gap = distance(last, node);
      if (gap !== void 0 && gap < 1.5) {
        const spaced = /\s$/.test(last.data) || /^\s/.test(node.data);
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
  var SILENT = new Set("script style noscript template head datalist defs desc title".split(" "));
  var OPAQUE = new Set("canvas video audio embed object img".split(" "));
  var OFTEN_RESTYLED = "input[type=checkbox], input[type=radio], input[type=file], select";
  var Reader = class {
    /** With a `reach`, what is further than that many pixels from the viewport is passed over. */
    constructor(refs2, listeners2, limits, reach) {
      this.refs = refs2;
      this.listeners = listeners2;
      this.limits = limits;
      this.reach = reach;
    }
    refs;
    listeners;
    limits;
    reach;
    writer = new Writer();
    nodes = [];
    heights = [];
    fields = /* @__PURE__ */ new Set();
    roots = [document];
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
    isOutOfReach(element2, box) {
      if (this.reach === void 0 || box.height === 0) return false;
      const below = box.top > this.height + this.reach;
      if (!below && box.bottom >= -this.reach) return false;
      if (!below && (element2.localName === "thead" || element2.matches("tr:first-child, tr:first-child *"))) {
        return false;
      }
      this.onScreen ??= ancestorsOfWhatShows();
      if (this.onScreen.has(element2)) return false;
      this.skipped[below ? 1 : 0] = true;
      this.writer.separate(3 /* Line */);
      return true;
    }
    element(element2, outer) {
      const tag = element2.localName;
      if (SILENT.has(tag) || !this.withinLimits(outer.depth)) return;
      const box = element2.getBoundingClientRect();
      if (this.isOutOfReach(element2, box)) return;
      const style = getComputedStyle(element2);
      const display = style.display;
      if (display === "none" || display === "") return;
      if (tag === "br") {
        this.writer.separate(3 /* Line */);
        return;
      }
      const isCell = display === "table-cell";
      if (isCell && element2.previousElementSibling) this.writer.nextCell();
      if (isConcealed(element2, style, box, display)) return;
      const inline = display.startsWith("inline") || display === "contents" || display === "ruby";
      const svgText = tag === "text" && element2 instanceof SVGElement;
      const flows = (inline || isCell || tag === "tspan") && !svgText;
      const edge = flows ? 0 /* None */ : outer.row ? 2 /* Beside */ : 3 /* Line */;
      this.writer.separate(edge);
      if (!inline && box.height > 0) this.top = box.top;
      const visible = style.visibility === "visible";
      const role = visible ? controlRole(element2) : void 0;
      const pointer = role !== void 0 || !outer.pointer && style.cursor === "pointer";
      const node = visible ? this.describe(element2, role, pointer, style, box) : void 0;
      if (node) {
        this.nodes.push(node);
        this.opening.push(node);
      }
      if (node?.field || tag === "input" || tag === "iframe" || tag === "frame" || OPAQUE.has(tag)) {
        if (node) this.standIn(box);
      } else if (tag !== "select" && tag !== "textarea") {
        const wasInCell = this.writer.inCell;
        if (isCell && box.height < 160) this.writer.inCell = true;
        const sideways = display.endsWith("flex") && style.flexDirection.startsWith("row");
        const row = sideways || display.endsWith("grid") || display === "contents" && outer.row;
        const inner = { depth: outer.depth + 1, row, pointer: pointer || outer.pointer };
        this.content(element2, style, visible, inner);
        this.writer.inCell = wasInCell;
      }
      if (node) this.close(node, element2, box);
      if (!inline && box.height > 200) this.heights.push(this.writer.length, Math.round(box.bottom));
      this.writer.separate(edge);
    }
    describe(element2, role, pointer, style, box) {
      if (role) {
        if (isField(role)) this.fields.add(element2);
        return describeControl(element2, role, this.refs.of(element2));
      }
      const tag = element2.localName;
      const part = (kind, more = {}) => {
        return { role: kind, start: 0, end: 0, ...more };
      };
      if (tag === "iframe" || tag === "frame") {
        if (box.width < 4 || box.height < 4) return void 0;
        return part("frame", {
          ref: this.refs.of(element2),
          name: labelOf(element2),
          rect: toRect(box)
        });
      }
      if ((pointer || this.hasListener(element2)) && this.couldBeTarget(element2, box)) {
        return describeControl(element2, "clickable", this.refs.of(element2));
      }
      if (OPAQUE.has(tag) || tag === "svg") {
        const title = tag === "svg" ? clip(element2.querySelector(":scope > title")?.textContent) : "";
        const name = attribute(element2, "alt") || labelOf(element2) || title;
        const isPicture = tag === "img" || tag === "svg";
        return name || !isPicture ? part(isPicture ? "image" : tag, { name }) : void 0;
      }
      const aria = element2.getAttribute("role");
      if (/^h[1-6]$/.test(tag) || aria === "heading") {
        return part("heading", { level: Number(element2.getAttribute("aria-level") ?? tag[1]) || 2 });
      }
      if (tag === "dialog" || aria === "dialog" || aria === "alertdialog") {
        return part("dialog", { name: labelOf(element2) });
      }
      if (box.height > 30 && element2 !== document.body && element2 !== document.documentElement) {
        if (canScroll(element2, style)) {
          const up = element2.scrollTop > 1;
          const down = element2.scrollTop + element2.clientHeight < element2.scrollHeight - 1;
          const states = [up && "more-above", down && "more-below"].filter((s) => s !== false);
          return part("scrollable", { ref: this.refs.of(element2), states, rect: toRect(box) });
        }
      }
      if (tag === "table" || aria === "table" || aria === "grid") return part("table");
      return tag === "li" && style.listStyleType !== "none" ? part("item") : void 0;
    }
    hasListener(element2) {
      return this.listeners.has(element2) || element2.hasAttribute("onclick");
    }
    /** Large containers listen for their children, and a label stands for its field. */
    couldBeTarget(element2, box) {
      if (element2 instanceof HTMLLabelElement && element2.control) return !isRendered(element2.control);
      const area = box.width * box.height;
      return area > 0 && area < innerWidth * this.height / 3 && !element2.matches("html, body, form");
    }
    content(element2, style, shown, inner) {
      if (shown) this.generated(element2, "::before");
      let keepsLines;
      for (const child of this.childrenOf(element2)) {
        if (this.stopped()) return;
        if (child instanceof Element) this.element(child, inner);
        else if (child instanceof Text && shown) {
          if (!/\S/.test(child.data) && !keepsLines && element2.localName !== "pre") {
            this.writer.separate(1 /* Space */);
          } else if (!isTextInvisible(style)) {
            keepsLines ??= /^(pre|break-spaces)/.test(style.whiteSpace);
            this.write(child, child.data, keepsLines);
          }
        }
      }
      if (shown) this.generated(element2, "::after");
    }
    childrenOf(element2) {
      if (element2.shadowRoot) {
        this.roots.push(element2.shadowRoot);
        return element2.shadowRoot.childNodes;
      }
      if (element2 instanceof HTMLSlotElement) {
        const assigned = element2.assignedNodes();
        if (assigned.length) return assigned;
      }
      if (element2 instanceof HTMLDetailsElement && !element2.open) {
        return element2.querySelectorAll(":scope > summary");
      }
      const children = [];
      for (let child = element2.firstChild; child; child = child.nextSibling) children.push(child);
      return children;
    }
    /** Text that CSS puts before or after an element. Icon fonts and ornaments say nothing. */
    generated(element2, pseudo) {
      const style = getComputedStyle(element2, pseudo);
      const content = style.content;
      if (content.length < 3 || !content.includes('"') || style.display === "none") return;
      const strings = content.replace(/url\(".*?"\)/g, "").matchAll(/"((?:[^"\\]|\\.)*)"/g);
      const text = [...strings].map((match) => unescapeCss(match[1] ?? "")).join("");
      if (/[\p{L}\p{N}@]/u.test(text) && style.visibility === "visible" && style.opacity !== "0") {
        this.write(element2, text, false);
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
        for (const node of this.opening) node.start = offset;
        this.opening = [];
      }
      if (this.top !== void 0) this.heights.push(offset, Math.round(this.top));
      this.top = void 0;
    }
    close(node, element2, box) {
      if (this.opening.includes(node)) {
        const worthShowing = node.ref !== void 0 ? box.width * box.height > 0 : Boolean(node.name);
        if (!worthShowing) {
          this.opening.pop();
          this.nodes.pop();
          return;
        }
        this.standIn(box);
        if (node.ref !== void 0 && !node.name) node.hint = hintOf(element2);
      }
      node.end = this.writer.length;
    }
  };
  function unescapeCss(text) {
    return text.replace(
      /\\(?:([0-9a-f]{1,6}) ?|(.))/gi,
      (_, hex, plain) => hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : plain ?? ""
    );
  }
  function isConcealed(element2, style, box, display) {
    if (display === "contents") return false;
    const tiny = box.width <= 1 || box.height <= 1;
    const away = box.right + scrollX < -200 || box.bottom + scrollY < -2e3;
    const hidden = style.opacity === "0" || tiny && /hidden|clip/.test(style.overflow) && !holdsPositioned(element2, style) || away && style.position === "absolute" && Number.parseFloat(style.left) < -200 || box.top < -2e3 && style.position === "absolute" && Number.parseFloat(style.top) < -2e3 || display !== "inline" && style.contentVisibility === "hidden";
    if (!hidden || element2 === document.body || element2 === document.documentElement) return false;
    return !element2.matches(OFTEN_RESTYLED);
  }
  function holdsPositioned(element2, style) {
    const escapes = style.position === "static" ? /fixed|absolute/ : /fixed/;
    const first = [...element2.children].flatMap((child) => [child, ...child.children]).slice(0, 8);
    return first.some((inner) => escapes.test(getComputedStyle(inner).position));
  }
  function isTextInvisible(style) {
    if (style.fontSize === "0px") return true;
    if (!style.color.endsWith(", 0)") || !style.color.startsWith("rgba")) return false;
    const outlined = style.getPropertyValue("-webkit-text-stroke-width") !== "0px";
    const filled = style.getPropertyValue("-webkit-text-fill-color") !== style.color;
    return !outlined && !filled && style.textShadow === "none" && style.backgroundClip !== "text";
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
    of(element2) {
      let ref = this.numbers.get(element2);
      if (ref === void 0) {
        ref = this.next++;
        this.numbers.set(element2, ref);
        this.elements.set(ref, new WeakRef(element2));
        this.cleanup.register(element2, ref);
      }
      return ref;
    }
    element(ref) {
      const element2 = this.elements.get(ref)?.deref();
      return element2?.isConnected ? element2 : void 0;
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
  function shownValue(element2, name) {
    return name === "value" && !element2.matches(FIXED_VALUE) ? null : element2.getAttribute(name);
  }
  function testedValues(selector) {
    const values = /* @__PURE__ */ new Set();
    for (const name of attributesIn(selector)) {
      for (const element2 of roots().flatMap((root) => [...root.querySelectorAll(`[${name}]`)])) {
        values.add(shownValue(element2, name) ?? "");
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
      for (const element2 of root.querySelectorAll("*")) {
        const tag = /^[a-z][a-z0-9-]*$/i.test(element2.localName) ? element2.localName : "span";
        const twin = inert.createElement(tag);
        for (const name of names) {
          const value = shownValue(element2, name);
          const safe = value === null ? void 0 : masked.get(value);
          if (safe !== void 0) twin.setAttribute(name, safe);
        }
        copies.get(element2.parentNode)?.appendChild(twin);
        copies.set(element2, twin);
        originals.set(twin, element2);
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

  // maskagent-core/page-script/src/typing.ts
  var PICKED = /^(date|month|week|time|datetime-local|range|color)$/;
  var MAX_KEYSTROKES = 300;
  function isInput(element2) {
    return element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement;
  }
  function fire(element2, type2) {
    element2.dispatchEvent(new Event(type2, { bubbles: true, composed: type2 === "input" }));
  }
  function key(element2, type2, name) {
    const typed = name.length === 1;
    const down = typed ? /\w/.test(name) ? name.toUpperCase().charCodeAt(0) : 229 : 8;
    const keyCode = type2 === "keypress" ? name.charCodeAt(0) : down;
    const charCode = type2 === "keypress" ? keyCode : 0;
    const init = { key: name, keyCode, which: keyCode, charCode, cancelable: true };
    return element2.dispatchEvent(new KeyboardEvent(type2, { ...init, bubbles: true, composed: true }));
  }
  function strike(element2, name, data) {
    const inputType = data === null ? "deleteContentBackward" : "insertText";
    const init = { inputType, data, bubbles: true, cancelable: true, composed: true };
    const accepted = key(element2, "keydown", name) && (data === null || key(element2, "keypress", name)) && element2.dispatchEvent(new InputEvent("beforeinput", init));
    if (accepted && focused() === element2) {
      document.execCommand(data === null ? "delete" : "insertText", false, data ?? void 0);
    }
    key(element2, "keyup", name);
  }
  function selectAll(element2) {
    if (isInput(element2)) element2.select();
    else getSelection()?.selectAllChildren(element2);
  }
  function commit(element2) {
    const value = element2.value;
    const root = element2.getRootNode();
    const swallow = (event) => {
      if (event.target !== element2 || !event.isTrusted) return;
      root.removeEventListener("change", swallow, true);
      if (element2.value === value) event.stopImmediatePropagation();
    };
    fire(element2, "change");
    root.addEventListener("change", swallow, true);
  }
  function type(element2, text, leave) {
    if (!(element2 instanceof HTMLElement)) return void 0;
    const content = () => isInput(element2) ? element2.value : element2.innerText.trim();
    element2.focus();
    if (element2 instanceof HTMLInputElement && PICKED.test(element2.type)) {
      element2.value = text;
      fire(element2, "input");
      fire(element2, "change");
      return content();
    }
    if (focused() !== element2 || !(isInput(element2) || element2.isContentEditable)) return void 0;
    if (content()) {
      selectAll(element2);
      strike(element2, "Backspace", null);
    }
    const isBox = (box) => isInput(box) && box.maxLength === 1;
    let target = element2;
    for (const piece of text.length > MAX_KEYSTROKES ? [text] : text) {
      if (isBox(element2) && isBox(focused())) target = focused();
      else if (focused() !== target) target.focus();
      strike(target, piece.length > 2 ? "Unidentified" : piece, piece);
    }
    if (leave) target.blur();
    else if (isInput(element2) && focused() === element2) commit(element2);
    return content();
  }
  function choose(element2, index) {
    const option = element2 instanceof HTMLSelectElement ? element2.options[index] : void 0;
    if (!option) return false;
    element2.focus();
    option.selected = true;
    fire(element2, "input");
    fire(element2, "change");
    return true;
  }

  // maskagent-core/page-script/src/main.ts
  var SMALL_PAGE = 600;
  var refs = new Refs();
  var listeners = /* @__PURE__ */ new WeakSet();
  function shortText(element2) {
    const text = labelOf(element2) || textOf(element2);
    return text.length <= 2e3 ? clip(text) : "";
  }
  function report(result) {
    if ("point" in result) return result;
    return { cover: result.cover && { text: shortText(result.cover) } };
  }
  async function onElement(request, element2) {
    switch (request.op) {
      case "inspect": {
        const node = describeControl(element2, controlRole(element2) ?? "clickable", request.ref);
        const text = node.field ? "" : clip(textOf(element2));
        return { node, text, place: place(), rendered: isRendered(element2) };
      }
      case "aim":
        return await staysDisabled(element2) ? { disabled: true } : report(aim(element2));
      case "through":
        return report(through(element2, request.point));
      case "click":
        dispatchClick(element2);
        return true;
      case "type":
        return { value: type(element2, request.text, request.leave) };
      case "choose":
        return choose(element2, request.index);
    }
  }
  function answer(request) {
    if ("nextRef" in request) refs.next = Math.max(refs.next, request.nextRef);
    switch (request.op) {
      case "snapshot": {
        const small = document.getElementsByTagName("*").length < SMALL_PAGE;
        const reach = small ? void 0 : request.reach ?? void 0;
        const reader = new Reader(refs, listeners, request.limits, reach);
        reader.read();
        return snapshot(reader, request.limits, refs.next);
      }
      case "testedValues":
        return testedValues(request.selector);
      case "find": {
        const shown = matches(request.selector, new Map(request.masked))?.filter(isRendered);
        const first = shown?.slice(0, 8).map((element2) => refs.of(element2));
        return { refs: first, count: shown?.length ?? 0, nextRef: refs.next };
      }
      case "scroll": {
        const element2 = request.ref === null ? void 0 : refs.element(request.ref);
        if (request.ref !== null && !element2) return null;
        return scroll(element2, request.direction ?? void 0);
      }
      case "settle":
        return settle(request.quiet, request.most);
      default: {
        const element2 = refs.element(request.ref);
        return element2 ? onElement(request, element2) : null;
      }
    }
  }
  async function handle(request) {
    const json = JSON.stringify(await answer(JSON.parse(request)));
    return json.includes("\\ud") ? json.replace(/\\\\|\\ud[89a-f]../g, (m) => m.length > 2 ? "\uFFFD" : m) : json;
  }
  function element(ref) {
    return refs.element(ref);
  }
  function listen(...elements) {
    for (const element2 of elements) listeners.add(element2);
  }
  return __toCommonJS(main_exports);
})();
