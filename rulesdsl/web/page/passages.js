// The sheet in which a citation opens its passage, from anywhere on the page.

import { Latest, rulebookOf } from "./api.js";
import { build, button, faultList, fill, h, setReadable } from "./dom.js";
import { t } from "./words.js";

const request = new Latest();
const sheet = h("dialog.passage");
let book = null;
let trail = []; // the rules followed since it was opened, the one shown last

/** From now on, citations lead to this rulebook's passages; with none, to nowhere. */
export function readFrom(latest) {
  if (latest?.key !== book?.key) sheet.close();
  book = latest;
  setReadable(book?.passages ?? {}, (cite) => rulebookOf(book.key, cite));
  if (sheet.open) show(trail);
}

export function openPassage(cite) {
  if (!sheet.open) show([cite]);
  else if (cite !== trail.at(-1)) show([...trail, cite]);
}

function show(cites) {
  const cite = cites.at(-1);
  const arrived = (content) => {
    trail = cites;
    const text = h("div.text", { tabindex: 0 }, content);
    const actions = h(
      "div.actions",
      {},
      cites.length > 1 && button(`← ${cites.at(-2)}`, () => show(cites.slice(0, -1)), { title: t("Go back") }),
      h("a", { href: rulebookOf(book.key, cite), target: "_blank" }, t("Open in the rulebook")),
      h("span.spring"),
      button(t("Close"), () => sheet.close()),
    );
    fill(sheet, text, actions).ariaLabel = t("The text of a rule");
    if (!sheet.open) sheet.showModal();
    text.focus();
  };
  request.ask(
    "passage",
    { book: book.key, cite },
    ({ card }) => arrived(build(card)),
    (faults) => arrived(faultList(faults)),
  );
}

function follow(event) {
  const cite = event.composedPath().find((each) => each.dataset?.cite)?.dataset.cite;
  if (!cite) return;
  event.stopPropagation(); // it may stand in a row or a heading that does something else
  event.preventDefault();
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey) open(rulebookOf(book.key, cite));
  else openPassage(cite);
}

addEventListener("click", follow, { capture: true });
addEventListener("auxclick", (event) => event.button === 1 && follow(event), { capture: true });
sheet.addEventListener("click", (event) => event.target === sheet && sheet.close()); // on its backdrop
sheet.addEventListener("keydown", (event) => event.stopPropagation()); // no key answers the question beneath
sheet.addEventListener("close", () => request.cancel());
document.body.append(sheet);
