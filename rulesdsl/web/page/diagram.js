// A flowchart's diagram, with the path so far marked and the current place lit.

import { faultList, fill, h } from "./dom.js";
import { Latest } from "./api.js";
import { openPassage } from "./passages.js";
import { Viewport } from "./viewport.js";
import { reader, t } from "./words.js";

const LEGIBLE = 0.8; // the smallest scale at which it is shown unasked

/** A chart runs downwards, so a walk that has left it did so at the lowest node that it passed. */
function lastWalked(drawing) {
  return [...drawing.querySelectorAll(".node.walked")].sort((one, other) => one.getBBox().y - other.getBBox().y).at(-1);
}

export class DiagramView {
  oncall = () => {}; // a box that calls another flowchart was clicked
  #request = new Latest();
  #drawings = new Map();
  #shown = null;

  constructor() {
    this.viewport = new Viewport(t("The flowchart"));
    this.problem = h("div.over");
    this.element = h("div.diagram", {}, this.viewport.element, this.problem);
    this.viewport.onclick = (_, target) => {
      const [rule, call] = [target.closest("[data-cite]"), target.closest("[data-call]")];
      if (rule) openPassage(rule.dataset.cite);
      else if (call) this.oncall(call.dataset.call);
    };
  }

  close() {
    this.#request.cancel();
  }

  /** `chart` has a `flow`, and perhaps the `nodes` and `edges` walked and the `current` node. */
  show(book, chart) {
    const key = `${book.key} ${book.version} ${JSON.stringify(reader)} ${chart.flow}`;
    this.#request.cancel();
    if (this.#drawings.has(key)) return this.#mark(this.#drawings.get(key), chart);
    const parse = ({ svg }) =>
      document.adoptNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    this.#request.ask(
      "diagram",
      { book: book.key, flow: chart.flow },
      (found) => this.#mark(this.#drawings.set(key, parse(found)).get(key), chart),
      (faults) => fill(this.problem, faultList(faults)),
    );
  }

  #mark(drawing, { nodes = [], edges = [], current = null }) {
    const { viewport } = this;
    const isNew = drawing !== this.#shown;
    const [walked, followed] = [new Set(nodes), new Set(edges)];
    fill(this.problem);
    if (isNew) fill(viewport.drawing, (this.#shown = drawing));
    viewport.size = { width: drawing.width.baseVal.value, height: drawing.height.baseVal.value };
    drawing.classList.toggle("begun", nodes.length > 0);
    let lit = null;
    for (const node of drawing.querySelectorAll("[data-node]")) {
      node.classList.toggle("walked", walked.has(node.dataset.node));
      if (node.classList.toggle("current", node.dataset.node === current)) lit = node;
    }
    for (const edge of drawing.querySelectorAll("[data-edge]"))
      edge.classList.toggle("walked", followed.has(edge.dataset.edge));
    for (const step of drawing.querySelectorAll("g.step"))
      step.classList.toggle("current", step.dataset.step === lit?.dataset.step);
    let smoothly = !isNew;
    viewport.arrange(() => {
      const box = (lit ?? lastWalked(drawing) ?? drawing.querySelector(".node"))?.getBBox() ?? {
        x: 0,
        y: 0,
        width: 0,
        height: 0,
      };
      const scale = smoothly
        ? viewport.scale
        : Math.min(1.1, Math.max(LEGIBLE, (viewport.element.clientWidth - 24) / viewport.size.width));
      viewport.centre(box.x + box.width / 2, box.y + box.height / 2, scale, smoothly);
      smoothly = false;
    });
  }
}
