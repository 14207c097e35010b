// Starts a published site: the workbench's page, with engines in workers in place of a server.

import { host, link } from "../api.js";
import { fill, h } from "../dom.js";
import { preferredLanguages, reader, speak, t } from "../words.js";
import { Engines } from "./engines.js";
import { keepOffline } from "./offline.js";
import { Reading } from "./reading.js";
import { loadEngine } from "./supplies.js";

const UNEDITED = JSON.stringify({ edited: false });

// With no service worker, this and the query below are what keep a browser from an older version.
const settings = await (await fetch("site/settings.json", { cache: "no-cache" })).json();

/** As the engine will choose it: `ja-JP` takes `ja`, and `pt` takes `pt-BR` if that is all there is. */
function firstLanguage() {
  const offered = Object.keys(settings.words);
  const [whole, stem] = [(tag) => tag.toLowerCase(), (tag) => whole(tag).split("-")[0]];
  const matches = (wanted) => [
    offered.find((tag) => whole(tag) === whole(wanted)),
    offered.find((tag) => whole(tag) === stem(wanted)),
    offered.find((tag) => stem(tag) === stem(wanted)),
  ];
  return preferredLanguages().flatMap(matches).find(Boolean) ?? "en";
}

function rulebook(cite = "") {
  const language = reader.language in settings.words ? reader.language : "en";
  return `rulebook-${language}.html?${settings.version}${cite && `#rule-${cite}`}`;
}

const language = firstLanguage();
speak(settings.words[language]);
fill(document.getElementById("title"), settings.titles[language]);
fill(document.getElementById("tabs"), h("a", { href: rulebook() }, t("Rules")));
fill(document.getElementById("main"), h("p.waiting", {}, t("Reading the rules…")));
document.querySelector(".brand").href = link("step", settings.book);

const reading = new Reading(rulebook);
const offline = keepOffline();
const engines = new Engines(await loadEngine(settings.downloads, reading, offline.begin));

Object.assign(host, {
  send: async (route, body, signal) => (route === "edited" ? UNEDITED : engines.ask(route, body, signal)),
  rulebook: (_, cite) => rulebook(cite),
  backdrop: () => "",
  lacks: ["play", "diff", "edit"],
});
await import("../app.js");
reading.ready();
offline.announce();
