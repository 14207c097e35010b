// The sight-line tool: two hexes, what lies between them, and what the rules make of it.

import { button, cites, faultList, fill, h, s, spaced, textInput } from "./dom.js";
import { Latest } from "./api.js";

const sentence = (lead, parts) => (parts.length ? ` ${lead} ${parts.join("; ")}.` : "");

export class SightTool {
  #ends = ["", ""];
  #request = new Latest();

  /** `request()` gives what names the game and its viewer. */
  constructor(map, request) {
    Object.assign(this, { map, request });
    this.toggle = button("Sight", () => this.switch(), { "aria-pressed": "false", title: "Trace a sight line (S)" });
    this.inputs = ["From", "To"].map((label, end) =>
      textInput("", (hex) => this.#set(end, hex), { "aria-label": label, placeholder: label, size: 6 }),
    );
    this.findings = h("div", { "aria-live": "polite" });
    const close = button("×", () => this.switch(false), { class: "quiet", "aria-label": "Close" });
    this.element = h(
      "div.sight",
      { hidden: true },
      h("header", {}, h("strong", {}, "Sight line"), h("span", {}, this.inputs), close),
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
        h("p.soft", {}, ends.length ? "Now click the hex that is looked at." : "Click the hex that looks."),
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
    const named = (hex) =>
      [hex, board.terrain[hex], ...(board.features[hex] ?? []), board.elevation[hex] && `▲${board.elevation[hex]}`]
        .filter(Boolean)
        .join(" ");
    const passages = through
      .filter((hexes) => hexes.some((hex) => named(hex) !== hex))
      .map((hexes) => (hexes.length > 1 ? `between ${hexes.map(named).join(" and ")}` : named(hexes[0])));
    const crossed = hexsides.map((side) => `${board.hexsides[side].join(", ")} at ${side}`);
    fill(
      this.findings,
      h("p.soft", {}, spaced(`Range ${distance}.${sentence("Through", passages)}${sentence("Across", crossed)}`)),
      verdicts.map(({ title, call, cites: cited, answer }) =>
        h(
          "p.verdict",
          {},
          h("b", { class: answer }, answer),
          h("span", {}, title && `${title} `, h("code", {}, call), " ", cites(cited)),
        ),
      ),
    );
  }
}
