// The page of a seat: one game, and none of the tools. Its token follows the `#`, which a browser sends nowhere.

import { Barred, ask, faultsOf, host } from "./api.js";
import { faultList, fill, h, isShortcut } from "./dom.js";
import { errors, main, onReaderSwitch, showReader, tabs, takeUpWords, title } from "./frame.js";
import { readFrom } from "./passages.js";
import { GameView } from "./play.js";
import { preferredLanguages, reader, startAs, t, wish } from "./words.js";

const RETRY = 2000; // milliseconds

let view = null;
let visit = 0;

host.retold = (fault) =>
  fault.code === "system"
    ? { ...fault, message: t("The host's server could not do that. The host can open the game to see why.") }
    : fault;

function readWith(key) {
  const query = (more) => new URLSearchParams({ key, ...more });
  host.backdrop = () => `backdrop?${query()}`;
  host.rulebook = (_, cite) =>
    `rulebook?${query({ language: reader.language })}${reader.author ? "&author" : ""}${cite && `#rule-${cite}`}`;
}

async function open() {
  const own = ++visit;
  try {
    startAs(await ask("start"));
    const words = await ask("words", { preferred: preferredLanguages() });
    if (own !== visit) return;
    takeUpWords(words);
    const welcome = await ask("welcome");
    if (own !== visit) return;
    readWith(welcome.readingKey);
    readFrom({ key: "", passages: welcome.passages });
    showReader();
    fill(errors);
    fill(title, welcome.title);
    fill(tabs, welcome.hasRulebook && h("a", { href: host.rulebook("", ""), target: "_blank" }, t("Rules")));
    view?.close();
    view = new GameView({ key: "", title: welcome.title }, null);
    view.map.backdrop(welcome.hasScenario ? host.backdrop() : "");
    fill(main, view.element);
  } catch (error) {
    if (own !== visit) return;
    fill(errors, h("div.broken", {}, faultList(faultsOf(error))));
    if (!view) fill(main);
    if (!(error instanceof Barred)) setTimeout(() => own === visit && open(), RETRY);
  }
}

host.headers = { "X-Seat": location.hash.slice(1).replace(/[^\w-]/g, "") };
document.querySelector(".brand").removeAttribute("href");
showReader();
fill(main, h("p.waiting", {}, t("Opening the game…")));
onReaderSwitch((changes) => {
  wish(changes);
  open();
});
addEventListener("hashchange", () => location.reload());
addEventListener("keydown", (event) => isShortcut(event) && view?.key(event));
open();
