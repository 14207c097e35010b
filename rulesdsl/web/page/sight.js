// The sight-line tool: two hexes, what lies between them, and what the rules make of it.

import { button, cites, faultList, fill, h, s, textInput } from "./dom.js";
import { Latest } from "./api.js";
import { hexName } from "./map.js";
import { series, t } from "./words.js";

export class SightTool {
  #ends = ["", ""];
  #request = new Latest();

  /** `request()` gives what names the game and its viewer. */
  constructor(map, request) {
    Object.assign(this, { map, request });
    this.toggle = button(t("Sight"), () => this.switch(), {
      "aria-pressed": "false",
      title: t("Trace a sight line (S)"),
    });
    this.inputs = [t("From"), t("To")].map((label, end) =>
      textInput("", (hex) => this.#set(end, hex), { "aria-label": label, placeholder: label, size: 6 }),
    );
    this.findings = h("div", { "aria-live": "polite" });
    const close = button("✕", () => this.switch(false), { class: "quiet", "aria-label": t("Close") });
    this.element = h(
      "div.sight",
      { hidden: true },
      h("header", {}, h("strong", {}, t("Sight line")), h("span", {}, this.inputs), close),
      this.findings,
    );
    map.viewport.tools.prepend(this.toggle);
  }

  switch(on = this.element.hidden) {
    this.element.hidden = !on;
    this.toggle.setAttribute("aria-pressed", on);
    this.map.intercept = on ? (hex) => this.#click(hex) : null;
    this.map.inspect(null);
    this.#ends = ["", ""];
    this.#click("");
  }

  #click(hex) {
    const [from, to] = this.#ends;
    this.#ends = from && !to ? [from, hex] : [hex, ""];
    this.inputs.forEach((input, end) => (input.value = this.#ends[end]));
    this.#trace();
  }

  #set(end, hex) {
    this.#ends[end] = hex.trim();
    this.#trace();
  }

  #trace() {
    const { grid, overlay } = this.map;
    if (!grid) return;
    const ends = this.#ends.filter((hex) => grid.places.has(hex));
    this.#request.cancel();
    fill(
      overlay,
      ends.map((hex) => s("path", { class: "end", d: grid.outline(hex, 0.92) })),
    );
    if (ends.length < 2)
      return void fill(
        this.findings,
        h("p.soft", {}, ends.length ? t("Now click the hex that is looked at.") : t("Click the hex that looks.")),
      );
    const show = (found) => this.#show(ends, found);
    this.#request.ask("move", { ...this.request(), do: "sight", ends }, show, (faults) =>
      fill(this.findings, faultList(faults)),
    );
  }

  #show(ends, { distance, through, hexsides, verdicts }) {
    const { grid, overlay } = this.map;
    const { board } = grid;
    overlay.append(
      s("path", {
        class: "passed",
        d: through
          .flat()
          .map((hex) => grid.outline(hex, 0.92))
          .join(""),
      }),
      s("path", { class: "ray", d: `M${ends.map((hex) => grid.centre(hex).join(" ")).join("L")}` }),
    );
    const { names } = this.map;
    const terrainsOf = (list) => series(list.map((terrain) => names.terrains[terrain]));
    const ground = (hex) => {
      const height = board.elevation[hex] && t("elevation {height}", { height: board.elevation[hex] });
      return series([terrainsOf([board.terrain[hex], ...(board.features[hex] ?? [])]), height]);
    };
    const named = (hex) => (ground(hex) ? t("{hex} ({ground})", { hex, ground: ground(hex) }) : hexName(hex, names));
    const passage = ([one, other]) =>
      other
        ? t("It runs between {one} and {other}.", { one: named(one), other: named(other) })
        : t("It runs through {hex}.", { hex: named(one) });
    const crossing = ([terrain, sides]) =>
      t("It crosses {terrain} at {hexsides}.", {
        terrain,
        hexsides: series(sides.map((side) => side.replace("-", "–"))),
      });
    const sentences = [
      t("Range {distance}.", { distance }),
      ...through.filter((hexes) => hexes.some(ground)).map(passage),
      ...[...Map.groupBy(hexsides, (side) => terrainsOf(board.hexsides[side]))].map(crossing),
    ];
    const ruling = ({ title, call, ends: [from, to], cites: cited, answer }) =>
      h(
        "p.verdict",
        {},
        h("b", { class: answer }, { yes: t("yes"), no: t("no") }[answer] ?? t("unknown")),
        h(
          "span",
          {},
          title && `${title} `,
          call ? h("code", {}, call) : h("span.soft", {}, t("({from} to {to})", { from, to })),
          " ",
          cites(cited),
        ),
      );
    fill(this.findings, verdicts.map(ruling), h("p.soft", {}, sentences.join(" ")));
  }
}
