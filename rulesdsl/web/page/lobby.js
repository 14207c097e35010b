// Beginning a game, or going on with a saved one.

import { checkbox, faultList, fill, h, labelled, select, textInput } from "./dom.js";
import { keepTokens } from "./invitations.js";
import { SaveList } from "./save_list.js";
import { Latest, link } from "./api.js";
import { reader, t } from "./words.js";

const players = () => [
  ["person", t("A person")],
  ["lookahead", t("The computer")],
  ["random", t("The computer, at random")],
];

/** The titles of a rulebook's layers, from the lowest up, as one phrase. */
export function layersTitle(titles) {
  return titles.reduce((base, layer) => t("{layer}, on {base}", { layer, base }));
}

/** It changes `terms` in place. */
function otherSettings(terms) {
  const seed = (text) => (terms.seed = /^\d{1,15}$/.test(text) ? Number(text) : null);
  return h(
    "details",
    {},
    h("summary", {}, t("Other settings")),
    checkbox(t("Beside a cardboard game: leave the map to me"), terms.table, (table) => (terms.table = table)),
    labelled(
      t("State and units, as name=value"),
      textInput(terms.more, (more) => (terms.more = more)),
    ),
    labelled(
      t("Seed, for the same dice again"),
      textInput(terms.seed ?? "", seed, { inputmode: "numeric", pattern: "\\d{1,15}" }),
    ),
  );
}

export class Lobby {
  #beginning = new Latest();
  #saves = new SaveList();

  constructor(book) {
    this.element = h("div.sheet.lobby");
    this.terms = { seats: {}, more: "", table: false, apart: false, own_dice: false };
    this.reload(book);
  }

  close() {
    this.#beginning.cancel();
    this.#saves.close();
  }

  reload(book) {
    const noGame = h(
      "p.soft",
      {},
      reader.author
        ? t("This rulebook has no sequence named {name}, so it is no whole game. Step walks its flowcharts.", {
            name: h("code", {}, "game"),
          })
        : t("This rulebook is no whole game. Step walks its procedures."),
    );
    fill(
      this.element,
      h("section.card", {}, h("h2", {}, t("New game")), book.isGame ? this.#form(book) : noGame),
      h("section.card", {}, h("h2", {}, t("Saved games")), this.#saves.element),
    );
    this.#saves.load(book);
  }

  #form(book) {
    const { terms } = this;
    const seated = (side, place) => [side, terms.seats[side] ?? (place ? "lookahead" : "person")];
    terms.seats = Object.fromEntries(book.sides.map(seated)); // an edit may have renamed them
    const scenarios = [...book.scenarios.map(({ name, title }) => [name, title]), ["", t("No scenario")]];
    if (!scenarios.some(([name]) => name === terms.scenario)) terms.scenario = book.firstScenario || scenarios[0][0];
    const problem = h("div", { role: "alert" });
    const start = h("button.primary", {}, t("Begin"));
    const begin = (event) => {
      event.preventDefault();
      start.disabled = true;
      const failed = (faults) => {
        start.disabled = false;
        fill(problem, faultList(faults));
      };
      const begun = (reply) => {
        keepTokens(reply);
        location.hash = link("play", book.key, { game: reply.game });
      };
      this.#beginning.ask("begin", { book: book.key, ...terms }, begun, failed);
    };
    const seats = h("div");
    const pick = (scenario) => {
      const { sideNames } = book.scenarios.find(({ name }) => name === scenario) ?? book;
      const seat = (side) => select(players(), terms.seats[side], (player) => (terms.seats[side] = player));
      terms.scenario = scenario;
      fill(
        seats,
        book.sides.map((side) => labelled(sideNames[side], seat(side))),
      );
    };
    const dice = checkbox(
      t("The players roll their own dice, on trust"),
      terms.own_dice,
      (on) => (terms.own_dice = on),
    );
    const seatEverybody = () => {
      const people = book.sides.filter((side) => terms.seats[side] === "person");
      if (people.length < 2) for (const side of book.sides) terms.seats[side] = "person";
    };
    const apart = (where) => {
      terms.apart = where === "apart";
      dice.hidden = !terms.apart;
      if (terms.apart) seatEverybody();
      pick(terms.scenario);
    };
    const places = [
      ["here", t("At this screen")],
      ["apart", t("Apart, each with a private link")],
    ];
    dice.hidden = !terms.apart;
    const unscored = reader.author
      ? t("The rulebook has no {name}, so the computer sees only a victory that is at hand.", {
          name: h("code", {}, "score(side)"),
        })
      : t("In this game the computer sees only a victory that is at hand.");
    pick(terms.scenario);
    return h(
      "form",
      { onsubmit: begin },
      h("p.soft", {}, layersTitle(book.layers.map(({ title }) => title))),
      labelled(t("Scenario"), select(scenarios, terms.scenario, pick)),
      book.sides.length > 1 && labelled(t("Where"), select(places, terms.apart ? "apart" : "here", apart)),
      seats,
      dice,
      !book.hasScore && h("p.soft", {}, unscored),
      otherSettings(terms),
      problem,
      h("div.actions", {}, start),
    );
  }
}
