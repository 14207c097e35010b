// Where a unit can go, drawn on the map: each hex with its cost, and the path to one of them.

import { fill, s } from "./dom.js";
import { round } from "./grid.js";

export class ReachLayer {
  constructor(grid, isOccupied) {
    Object.assign(this, { grid, isOccupied });
    this.hexes = s("g", { class: "reach" }); // beneath the counters
    this.prices = s("g", { class: "prices" });
    this.path = s("g", { class: "path" });
    this.marks = s("g", { class: "reach-marks" }, this.path, this.prices); // above them
  }

  /** `destinations` are by hex. Those that are only `glimpsed` cannot be clicked yet. */
  show(destinations = {}, glimpsed = false) {
    const all = Object.values(destinations);
    const outlines = (kind, some) =>
      s("path", { class: kind, d: some.map(({ hex }) => this.grid.outline(hex, 0.93)).join("") });
    const price = ({ hex, spent, hazards }) => {
      const [x, y] = this.grid.centre(hex);
      const [across, down] = this.isOccupied(hex) ? [31, 6] : [0, 25]; // beside a counter
      const at = { x: round(x + across), y: round(y + down), "data-hex": hex, class: hazards.length > 0 && "risky" };
      return s("text", at, spent, hazards.length > 0 && "!");
    };
    const [plain, prepared] = [false, true].map((needs) => all.filter((it) => Boolean(it.preparation) === needs));
    fill(this.hexes, outlines("plain", plain), outlines("prepared", prepared));
    fill(this.prices, all.map(price));
    for (const each of [this.hexes, this.prices]) each.classList.toggle("glimpsed", glimpsed);
  }

  /** From a hex, along a destination's path; or with none, nothing. */
  trace(from, destination, waypoints = []) {
    if (!destination) return void fill(this.path);
    const { path, hazards } = destination;
    const points = [from, ...path].filter(Boolean).map((hex) => this.grid.centre(hex).map(round).join(" "));
    const kindOf = (hex) => (hazards.includes(hex) ? "stop risky" : "stop");
    const stop = (hex) =>
      s("path", { class: kindOf(hex), d: this.grid.outline(hex, waypoints.includes(hex) ? 0.3 : 0.14) });
    fill(
      this.path,
      s("path", { class: "line", d: `M${points.join("L")}` }),
      path.map(stop),
      s("path", { class: "goal", d: this.grid.outline(path.at(-1), 0.93) }),
    );
  }

  /** Lines of fire, from some hexes to one. */
  aim(froms, to) {
    const [x2, y2] = this.grid.centre(to);
    const ray = ([x1, y1]) => s("line", { class: "ray", x1, y1, x2, y2 });
    const rays = froms.filter(Boolean).map((hex) => ray(this.grid.centre(hex)));
    fill(this.path, rays, s("path", { class: "goal target", d: this.grid.outline(to, 0.93) }));
  }
}
