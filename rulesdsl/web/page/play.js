// Play: a whole game on its map. The server holds the game, and sends only what the player at the screen may see.

import { paintSides } from "./counters.js";
import { button, checkbox, faultList, fill, focusOn, h, labelled, sideBadge, textInput } from "./dom.js";
import { Lobby, stacked } from "./lobby.js";
import { logLines, logList } from "./log.js";
import { MapView } from "./map.js";
import { Question } from "./question.js";
import { Latest, backdropOf, link } from "./api.js";
import { recall, remember } from "./memory.js";
import { SightTool } from "./sight.js";
import { forces, hands, sequences, tracks } from "./tracks.js";
import { t } from "./words.js";

const BEAT = 2000; // milliseconds between looks at a game that another screen may be playing too
const MOST_LINES = 300;
const PANES = { Log: () => t("Log"), Turn: () => t("Turn"), Units: () => t("Units"), Game: () => t("Game") };

export function PlayTool(book, words) {
  return words.has("game") ? new GameView(book, words.get("game")) : new Lobby(book);
}

class GameView {
  #moving = new Latest();
  #checking = new Latest();
  #seen = null;
  #question = null;
  #viewer = ""; // never remembered, so that a reload shows nobody's secrets
  #busy = false;
  #paused = false;
  #wholeLog = false;
  #timer = 0;

  constructor(book, game) {
    this.game = game;
    this.wishes = recall(`game ${game}`, { own_dice: false });
    this.map = new MapView();
    this.sight = new SightTool(this.map, () => ({ game, book: this.book.key, viewer: this.#viewer }));
    this.banner = h("div.banner");
    this.dock = h("div.dock");
    this.problem = h("div", { role: "alert" });
    this.log = logList(t("The log"));
    this.panes = new Map([["Log", this.log], ...["Turn", "Units", "Game"].map((name) => [name, h("div.pane")])]);
    this.tabs = h("div.charts", { role: "group", "aria-label": t("Panels") });
    this.aside = h("aside.aside", { "aria-label": t("The turn") });
    this.edited = h("div");
    this.panel = h("div.panel", {}, this.tabs, [...this.panes.values()], this.dock);
    this.element = h(
      "div.split.play",
      {},
      this.panel,
      h("div.stage", {}, this.banner, this.map.element, this.sight.element),
      this.aside,
    );
    this.#showPane("Log");
    fill(this.dock, h("p.waiting", {}, t("Opening the game…")));
    this.reload(book);
  }

  reload(book) {
    this.book = book;
    if (!this.#busy) this.#send({ do: "look" });
    const arrived = ({ scenario, edited }) => {
      this.map.backdrop(backdropOf(book.key, scenario));
      fill(
        this.edited,
        edited &&
          h(
            "p.notice",
            {},
            t("The rules or the scenario have been edited since this game began."),
            " ",
            button(t("Replay it under them"), () => this.#replay()),
          ),
      );
    };
    // If this fails, the game still goes on under its own rules.
    this.#checking.ask("origin", { book: book.key, game: this.game }, arrived, () => {});
  }

  close() {
    clearTimeout(this.#timer);
    this.#moving.cancel();
    this.#checking.cancel();
  }

  key(event) {
    if (event.key === "u") this.#move({ do: "undo" });
    else if (event.key === "s") this.sight.switch();
    else if (event.key === "Escape") this.sight.switch(false);
    else this.#question?.key(event);
  }

  #replay() {
    fill(this.edited); // a second click would make a second save
    const opened = ({ game }) => (location.hash = link("play", this.book.key, { game }));
    this.#checking.ask("replay", { book: this.book.key, game: this.game }, opened, (faults) =>
      fill(this.problem, faultList(faults)),
    );
  }

  #move(move) {
    if (!this.#busy && this.#seen) this.#send({ ...move, at: this.#seen.at });
  }

  /** A `quiet` look redraws nothing unless the game has moved on. */
  #send(move, quiet = false) {
    const request = {
      game: this.game,
      book: this.book.key,
      viewer: this.#viewer,
      drawn: this.map.drawn,
      whole_log: this.#wholeLog,
      ...this.wishes,
      ...move,
    };
    const lookAgain = () =>
      (this.#timer = setTimeout(() => (document.hidden ? lookAgain() : this.#send({ do: "look" }, true)), BEAT));
    clearTimeout(this.#timer);
    this.#busy = !quiet;
    const arrived = (seen) => {
      this.#busy = false;
      if (!quiet || ["at", "handTo", "author"].some((part) => seen[part] !== this.#seen?.[part])) this.#show(seen);
      if (seen.busy && !this.#paused) this.#send({ do: "on" });
      else lookAgain();
    };
    const failed = (faults) => {
      this.#busy = false;
      if (!quiet) fill(this.problem, faultList(faults));
      if (!this.#seen) fill(this.dock, this.problem, h("a", { href: link("play", this.book.key) }, t("All games")));
      lookAgain();
    };
    this.#moving.ask("move", request, arrived, failed);
  }

  #showPane(name) {
    for (const [each, pane] of this.panes) pane.hidden = each !== name;
    const tab = (each) =>
      button(PANES[each](), () => this.#showPane(each), { "aria-pressed": String(each === name), "data-pane": each });
    const hadFocus = this.tabs.contains(document.activeElement);
    fill(
      this.tabs,
      [...this.panes.keys()].map(tab),
      h("span.spring"),
      button(`↶ ${t("Undo")}`, () => this.#move({ do: "undo" }), { title: t("Undo (U)") }),
    );
    if (hadFocus) this.tabs.querySelector("[aria-pressed=true]").focus();
    this.log.scrollTop = this.log.scrollHeight;
  }

  #show(seen) {
    const { scene } = seen;
    const wasThinking = this.#seen?.busy && seen.busy;
    const handedOver = (seen.viewer ?? "") !== (this.#seen?.viewer ?? "");
    if (handedOver) this.sight.switch(false);
    this.#seen = seen;
    this.#viewer = seen.viewer ?? "";
    this.element.classList.toggle("bare", !scene.map);
    if (scene.map) this.map.show(scene);
    this.#showLog(seen);
    this.#showTracks(seen);
    const settings = this.panes.get("Game");
    const isInUse = settings.contains(document.activeElement) && !document.activeElement.matches("button");
    if (handedOver || !isInUse) fill(settings, this.#settings(seen)); // they list the viewer's standing answers
    if (!wasThinking) this.#showDock(seen);
    paintSides(this.element, scene.sides);
    this.log.scrollTop = this.log.scrollHeight;
  }

  #showLog({ log, logIsCut, tables }) {
    const shown = this.#wholeLog ? log : log.slice(-MOST_LINES);
    const showAll = () => {
      this.#wholeLog = true;
      this.#move({ do: "look" });
    };
    fill(
      this.log,
      (logIsCut || shown.length < log.length) && h("li", {}, button(t("Show the whole log"), showAll)),
      logLines(shown, tables),
    );
  }

  #showTracks(seen) {
    const { scene } = seen;
    const phase = seen.sequences
      .flat()
      .filter(({ current }) => current)
      .map(({ title }) => title);
    const turn = () => [
      h("h3", {}, t("Sequence of play")),
      sequences(seen.sequences),
      hands(scene.state),
      h("h3", {}, t("Tracks")),
      tracks(scene),
    ];
    const find = (hex) => {
      this.map.reveal([hex]);
      this.map.inspect(hex);
      this.map.point(hex);
    };
    fill(
      this.banner,
      h("strong", {}, seen.heading || phase.slice(-2).join(" › ") || seen.title),
      seen.viewer &&
        h("span.soft", {}, t("seen by {side}", { side: sideBadge(seen.viewer, scene.names.sides[seen.viewer]) })),
    );
    fill(this.aside, turn());
    fill(this.panes.get("Turn"), turn());
    fill(this.panes.get("Units"), forces(scene, find));
  }

  #settings(seen) {
    const words = textInput("", () => {}, { placeholder: t("name=value") });
    const edit = (event) => {
      event.preventDefault();
      this.#move({ do: "edit", text: words.value });
    };
    const ownDice = (on) => {
      remember(`game ${this.game}`, (this.wishes = { own_dice: on }));
      this.#move({ do: "on" });
    };
    const standing = ({ step, prompt, answer }) =>
      h(
        "p",
        {},
        t("Always “{answer}” to “{prompt}”", { answer, prompt }),
        " ",
        button(t("Cancel"), () => this.#move({ do: "cancel", text: step })),
      );
    return [
      h("h3", {}, seen.title),
      h("p.soft", {}, stacked(seen.layers)),
      h(
        "p",
        {},
        t("Every move is saved in {file}.", { file: h("code.file", {}, this.game) }),
        " ",
        h("a", { href: link("play", this.book.key) }, t("All games")),
      ),
      checkbox(t("I roll and draw for myself"), this.wishes.own_dice, ownDice),
      seen.standing.map(standing),
      h("form", { onsubmit: edit }, labelled(t("Correct the position"), words)),
    ];
  }

  #showDock(seen) {
    const { question } = seen;
    let always = false;
    const answer = (text) => this.#move({ do: always ? "always" : "answer", text });
    const asked = (this.#question =
      question && !seen.barrier ? new Question(question, answer, (word) => this.map.point(word)) : null);
    const canStand =
      question?.kind === "decision" && question.options.some(({ word }) => ["no", "none"].includes(word));
    if (canStand) asked?.element.append(checkbox(t("Give the same answer from now on"), false, (on) => (always = on)));
    const card = asked?.element ?? this.#card(seen);
    const notices = [...seen.notes, seen.stale && t("The game had moved on, so that was not done.")].filter(Boolean);
    fill(
      this.dock,
      notices.map((note) => h("p.notice", {}, note)),
      this.edited,
      faultList([...seen.faults, ...seen.scene.faults]),
      card,
      fill(this.problem),
    );
    this.dock.scrollTop = 0;
    this.map.offer(asked?.offer);
    if (asked?.offer?.place) this.map.reveal(asked.offer.words ?? []);
    if (card && !document.activeElement.matches("input[type=text]")) focusOn(card);
  }

  /** What is shown when there is no question for the viewer. */
  #card(seen) {
    const card = (heading, ...rest) => h("section.question", {}, h("h2", { "aria-live": "polite" }, heading), rest);
    const actions = (...buttons) => h("div.actions", {}, buttons);
    if (seen.barrier) {
      const undo = button(t("Yes, take it back"), () => this.#move({ do: "undo", agreed: true }), { class: "primary" });
      return card(
        t("Does everybody agree?"),
        h("p", {}, seen.barrier),
        actions(
          button(t("No"), () => this.#move({ do: "look" })),
          undo,
        ),
      );
    }
    if (seen.busy) {
      const pause = () => {
        this.#paused = !this.#paused;
        this.#showDock(seen);
        if (!this.#paused) this.#move({ do: "on" });
      };
      // The focus stays off the button, or a second press of Enter would pause the game.
      return card(
        this.#paused ? t("Paused") : t("The computer is playing…"),
        h("span", { tabindex: -1, "data-first": !this.#paused }),
        actions(button(this.#paused ? t("Go on") : t("Pause"), pause)),
      );
    }
    if (seen.handTo) {
      const side = seen.scene.names.sides[seen.handTo];
      const sit = () => this.#move({ do: "look", viewer: seen.handTo });
      return card(
        t("Now {side} must play", { side }),
        h("p.soft", {}, t("The screen shows only what every side may see.")),
        actions(button(t("I am {side}, and alone", { side }), sit, { class: "primary" })),
      );
    }
    return (
      seen.verdict && card(seen.verdict, actions(h("a", { href: link("play", this.book.key) }, t("Play another"))))
    );
  }
}
