// The frame: which rulebook and tool are shown, and reloading when the rules are saved.
// A tool is a class with an `element`, `reload(book)`, `close()` and optionally `key(event)`.
// If it writes the files itself, it sets `hasWritten`, and the reload that follows is not announced.
// If it reads a second rulebook, `other` is the key and version of that.

import { DiffTool } from "./diff.js";
import { faultList, fill, h, isShortcut } from "./dom.js";
import { EditTool } from "./editor.js";
import { announce, errors, main, onReaderSwitch, reconnected, showReader, tabs, takeUpWords, title } from "./frame.js";
import { OddsTool } from "./odds.js";
import { readFrom } from "./passages.js";
import { PlayTool } from "./play.js";
import { Latest, ask, faultsOf, host, link, rulebookOf } from "./api.js";
import { Findings } from "./search.js";
import { homePage } from "./shelves.js";
import { StepTool, setUpWalk } from "./step.js";
import { preferredLanguages, reader, startAs, t, tn, wish } from "./words.js";

const TOOLS = new Map([
  ["step", [() => t("Step"), StepTool]],
  ["play", [() => t("Play"), PlayTool]],
  ["odds", [() => t("Odds"), OddsTool]],
  ["diff", [() => t("Diff"), DiffTool]],
  ["edit", [() => t("Edit"), EditTool]],
]);
for (const name of host.lacks) TOOLS.delete(name);
const BEAT = 600; // milliseconds between two looks at the files

const findings = new Findings(setUpWalk, false);
const loading = new Latest();
let translation = { faults: [] }; // as the server last gave it
let served = null;
let book = null; // the latest version that had no errors
let held = null; // the key and version last read, errors or not
let tool = null;

function place() {
  const [path, query] = location.hash.slice(2).split("?");
  return { name: TOOLS.has(path) ? path : "step", words: new URLSearchParams(query) };
}

/** A player is shown a rulebook's key only if its title does not tell it from the others. */
function keyOf(key, title) {
  const isAmbiguous = served.books.some((each) => each.key !== key && each.title === title);
  return (reader.author || isAmbiguous) && h("code", {}, key);
}

function showTitle() {
  const [top, ...bases] = book.layers.toReversed();
  fill(title, top.title, " ", keyOf(book.key, top.title));
  title.title = [top, ...bases].map((layer) => `${layer.title} ${layer.version}`).join("\n");
  document.title = `${top.title} · rulesdsl`;
}

function showFaults(faults, ofRules) {
  const warnings = [...translation.faults, ...ofRules];
  const heading = tn(
    "The rules have {count} error. Save a correction, and this page goes on from where it was.",
    "The rules have {count} errors. Save a correction, and this page goes on from where it was.",
    { count: faults.length },
  );
  const warned = tn("{count} warning", "{count} warnings", { count: warnings.length });
  main.inert = faults.length > 0 && place().name !== "play"; // a game carries its own rules
  fill(
    errors,
    faults.length > 0 && h("div.broken", {}, h("h2", {}, heading), faultList(faults)),
    warnings.length > 0 && h("details", { open: translation.isBroken }, h("summary", {}, warned), faultList(warnings)),
  );
}

function openTool() {
  const { name, words } = place();
  showTitle(); // a game puts its own
  tool = new (TOOLS.get(name)[1])(book, words, served);
  fill(main, tool.element);
}

/** A tool has some of its words built in, so new ones close it. It opens again at its walk or game. */
function takeUp(words) {
  translation = words;
  if (takeUpWords(words)) closeTool();
  showFrame();
}

function closeTool() {
  findings.close();
  tool?.close();
  tool = null;
}

/** With no `key`, the list of rulebooks. */
async function load(key) {
  const before = held?.version;
  let asked = null;
  const failed = (faults) => {
    held = served.books.some((each) => key?.startsWith(each.key)) ? { book: key, version: "", broken: true } : null;
    fill(errors, h("div.broken", {}, faultList(faults)));
  };
  const shelved = (found) => {
    served = found;
    showFaults([], []);
    fill(main, homePage(served.books, findings, keyOf, TOOLS.has("play")));
  };
  const opened = (found) => {
    held = { book: key, version: found.version, broken: found.errors.length > 0 };
    if (!held.broken) readFrom({ key, passages: found.passages });
    showFaults(found.errors, found.warnings ?? []);
    if (held.broken) return void (tool || fill(main));
    book = { ...found, key };
    showTitle();
    if (!tool) return openTool();
    tool.reload(book);
    if (before === found.version) return;
    if (tool.hasWritten) tool.hasWritten = false;
    else announce(t("Reloaded"));
  };
  const worded = (words) => {
    takeUp(words);
    asked = key ? loading.ask("book", { book: key }, opened, failed) : loading.ask("books", {}, shelved, failed);
  };
  held = null;
  await loading.ask("words", { book: key ?? "", preferred: preferredLanguages() }, worded, failed);
  await asked;
}

function showFrame() {
  const { name, words } = place();
  const key = words.get("book");
  const tab = ([each, [label]]) => h("a", { href: link(each, key), "aria-current": each === name && "page" }, label());
  const rulebook =
    key && h("a", { href: rulebookOf(key), target: "_blank", title: t("The living rulebook") }, t("Rules"));
  const isOwn = served?.books.some((each) => each.key === key && !each.bundled);
  fill(tabs, key && [...TOOLS].filter(([each]) => each !== "edit" || isOwn).map(tab), rulebook);
  showReader();
  document.querySelector(".brand").ariaLabel = t("All rulebooks");
}

/** The walk or game goes on. */
function switchReader(changes) {
  wish(changes);
  showFrame();
  load(place().words.get("book"));
}

function navigate() {
  const key = place().words.get("book");
  closeTool();
  showFrame();
  if (key && key === book?.key && held && !held.broken) return openTool();
  loading.cancel();
  book = held = null;
  readFrom(null);
  showFaults([], []);
  fill(title, key);
  document.title = "rulesdsl";
  fill(main, key && h("p.waiting", {}, t("Reading the rules…")));
  load(key);
}

async function watch() {
  const asked = held;
  try {
    if ((asked || document.querySelector(".unreachable, .trouble")) && !document.hidden) {
      const { edited } = await ask("edited", { book: asked?.book, version: asked?.version });
      const wasLost = reconnected();
      if (held === asked && (wasLost || (asked && edited))) await load(place().words.get("book"));
      const other = tool?.other;
      if (other && (await ask("edited", other)).edited && tool?.other === other) tool.reload(book);
    }
  } catch (error) {
    announce(error.message, true);
  }
  setTimeout(watch, BEAT);
}

try {
  startAs(await ask("start"));
  takeUp(await ask("words", { preferred: preferredLanguages() }));
  served = await ask("books");
  const [first, second] = served.given;
  if (first && !location.hash) history.replaceState(null, "", second ? link("diff", second) : link("step", first));
  onReaderSwitch(switchReader);
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => isShortcut(event) && !main.inert && tool?.key?.(event));
  navigate();
  watch();
} catch (error) {
  fill(errors, h("div.broken", {}, faultList(faultsOf(error))));
}
