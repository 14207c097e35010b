// Building elements. Strings become text nodes and are never parsed, so an author's text stays text.

const SVG = "http://www.w3.org/2000/svg";
const CITATION = /@([\p{L}\p{M}\p{N}_]+(?:[.-][\p{L}\p{M}\p{N}_]+)*)/u;

let readable = new Map();

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened, and `false`, `null` and "" are left out. */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** `h("p.note.wide", attributes, ...children)` */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = dress(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function s(tag, attributes, ...children) {
  return dress(document.createElementNS(SVG, tag), attributes, children);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** From `[tag, attributes, child…]`, as the server sends markup. */
export function build(tree, isDrawn = false) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...children] = tree;
  const make = isDrawn || tag === "svg" ? s : h;
  const parts = children.map((each) => build(each, make === s));
  return make(tag, attributes, parts);
}

/** `titles` has the id of each rule that has a passage, and `addressOf` gives its place in the rulebook. */
export function setReadable(titles, addressOf) {
  readable = new Map(Object.entries(titles).map(([cite, title]) => [cite, { title, href: addressOf(cite) }]));
}

/** A link to its passage, if it has one. */
export function citation(cite, words = `@${cite}`) {
  return readable.has(cite) ? h("a.rule", { ...readable.get(cite), "data-cite": cite }, words) : words;
}

export function cites(list) {
  const listed = (cite, place) => [place > 0 && " ", citation(cite)];
  return list?.length > 0 && h("span.cites", {}, list.map(listed));
}

/** A button cannot hold a link, so its citations stand beside it. */
export function withCites(control, list) {
  return h("div.cited", {}, control, cites(list) || h("span.cites"));
}

/** Text from the engine, in which each `@id` is a citation. */
export function citing(text) {
  return text.split(CITATION).map((part, place) => (place % 2 ? citation(part) : part));
}

export function labelled(label, control) {
  return h("label.field", {}, h("span.label", {}, label), control);
}

/** `options` are pairs of a value and its label. */
export function select(options, value, onchange) {
  const made = options.map(([each, label]) => h("option", { value: each, selected: each === value }, label));
  return h("select", { onchange: (event) => onchange(event.target.value) }, made);
}

export function textInput(value, oninput, attributes = {}) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input", { ...plain, value, oninput: (event) => oninput(event.target.value), ...attributes });
}

export function checkbox(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) });
  return h("label.check", {}, box, label);
}

/** Text in which backticks mark names, as in the engine's messages. */
export function prose(text) {
  return text.split("`").map((part, place) => (place % 2 ? h("code", {}, part) : citing(part)));
}

export function faultList(faults) {
  return faults.map((fault) =>
    h(
      "div.fault",
      { class: fault.severity },
      h("strong", {}, prose(fault.message)),
      fault.line && fault.file !== "command line"
        ? h("pre", { tabindex: 0 }, citing(fault.details))
        : [...fault.notes, fault.fix].filter(Boolean).map((note) => h("p", {}, prose(note))),
    ),
  );
}

export function spaced(name) {
  return name.replaceAll("_", " ");
}

/** A badge, which `paintSides` colours. */
export function sideBadge(side, name) {
  return side && h("span.side", { "data-side": side }, name);
}

/** Gives the focus to a new question or form, but raises no keyboard on a phone. */
export function focusOn(element) {
  const first = element.querySelector("[data-first]") ?? element.querySelector("button, input, select");
  const raisesKeyboard = first?.matches("input") && matchMedia("(pointer: coarse)").matches;
  if (!raisesKeyboard) first?.focus({ preventScroll: true });
}

/** Whether a key is meant as a shortcut, and not for a text field or for the browser. */
export function isShortcut(event) {
  const typing = event.target.matches?.("input[type=text], input[type=search], select");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat);
}
