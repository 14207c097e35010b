// Beginning a game, or going on with a saved one.

import { checkbox, faultList, fill, h, labelled, select, textInput } from "./dom.js";
import { Latest, link } from "./api.js";

const PLAYERS = [
  ["person", "A person"],
  ["lookahead", "The computer"],
  ["random", "The computer, at random"],
];

/** It changes `terms` in place. */
function otherSettings(terms) {
  const seed = (text) => (terms.seed = /^\d{1,15}$/.test(text) ? Number(text) : null);
  return h(
    "details",
    {},
    h("summary", {}, "Other settings"),
    checkbox("Beside a cardboard game: leave the map to me", terms.table, (table) => (terms.table = table)),
    labelled(
      "State and units, as name=value",
      textInput(terms.more, (more) => (terms.more = more)),
    ),
    labelled(
      "Seed, for the same dice again",
      textInput(terms.seed ?? "", seed, { inputmode: "numeric", pattern: "\\d{1,15}" }),
    ),
  );
}

export class Lobby {
  #beginning = new Latest();
  #listing = new Latest();

  constructor(book) {
    this.element = h("div.sheet.lobby");
    this.terms = {
      seats: Object.fromEntries(book.sides.map((side, place) => [side, place ? "lookahead" : "person"])),
      more: "",
      table: false,
    };
    this.reload(book);
  }

  close() {
    this.#beginning.cancel();
    this.#listing.cancel();
  }

  reload(book) {
    const saves = h("div.rows");
    const row = ({ name, time }) => {
      const when = new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return h(
        "a.row",
        { href: link("play", book.key, { game: name }) },
        h("span", {}, name),
        h("span.soft", {}, when),
      );
    };
    const none = h("p.soft", {}, "Every move is saved as it is made. Your games will be listed here.");
    const noGame = h(
      "p.soft",
      {},
      "This rulebook has no sequence named ",
      h("code", {}, "game"),
      ", so it is no whole game. Step walks its flowcharts.",
    );
    fill(
      this.element,
      h("section.card", {}, h("h2", {}, "New game"), book.isGame ? this.#form(book) : noGame),
      h("section.card", {}, h("h2", {}, "Saved games"), saves),
    );
    this.#listing.ask(
      "games",
      {},
      ({ games }) => fill(saves, games.length ? games.map(row) : none),
      (faults) => fill(saves, faultList(faults)),
    );
  }

  #form(book) {
    const { terms } = this;
    const scenarios = [...book.scenarios.map(({ name, title }) => [name, title]), ["", "None"]];
    if (!scenarios.some(([name]) => name === terms.scenario)) terms.scenario = book.firstScenario || scenarios[0][0];
    const problem = h("div", { role: "alert" });
    const start = h("button.primary", {}, "Begin");
    const begin = (event) => {
      event.preventDefault();
      start.disabled = true;
      const failed = (faults) => {
        start.disabled = false;
        fill(problem, faultList(faults));
      };
      this.#beginning.ask(
        "begin",
        { book: book.key, ...terms },
        ({ game }) => (location.hash = link("play", book.key, { game })),
        failed,
      );
    };
    return h(
      "form",
      { onsubmit: begin },
      h(
        "p.soft",
        {},
        book.layers
          .map(({ title }) => title)
          .reverse()
          .join(", on "),
      ),
      labelled(
        "Scenario",
        select(scenarios, terms.scenario, (scenario) => (terms.scenario = scenario)),
      ),
      book.sides.map((side) =>
        labelled(
          side,
          select(PLAYERS, terms.seats[side], (player) => (terms.seats[side] = player)),
        ),
      ),
      !book.hasScore &&
        h(
          "p.soft",
          {},
          "The rulebook has no ",
          h("code", {}, "score(side)"),
          ", so the computer sees only a victory that is at hand.",
        ),
      otherSettings(terms),
      problem,
      h("div.actions", {}, start),
    );
  }
}
