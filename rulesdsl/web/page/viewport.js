// A drawing that can be panned and zoomed by mouse, touch and keyboard.

import { button, h, s } from "./dom.js";
import { apart } from "./grid.js";
import { t } from "./words.js";

const SLACK = 6; // pixels that a pointer may move in a click
const LARGEST_FIT = 1.6;
const KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  size = { width: 1, height: 1 }; // with `used`, a box, if much of the drawing may be empty
  onclick = () => {}; // with a point of the drawing, the element under it, and the event
  onhover = () => {};
  onrest = () => {}; // once it has stopped moving
  onresize = () => {}; // once it has been arranged again, unless it is placed by hand
  onfit = () => {}; // the user has asked to see all of it
  isPlacedByHand = false; // the user has panned or zoomed since it was last arranged
  brush = null; // given a pressed point, it may give a stroke, which is told to `move`, `end` or `cancel` in place of a pan
  #stroke = null;
  #pointers = new Map();
  #travel = 0;
  #pressed = null;
  #restTimer = 0;
  #arrange = null; // how to place the drawing, until the user has moved it

  constructor(label) {
    this.drawing = s("svg", { class: "drawing" });
    this.surface = h(
      "div.surface",
      { tabindex: 0, role: "group", "aria-label": t("{drawing}. Arrow keys pan; + and - zoom.", { drawing: label }) },
      this.drawing,
    );
    this.tools = h(
      "div.zoom",
      {},
      button("+", () => this.zoom(1.4), { "aria-label": t("Zoom in") }),
      button("−", () => this.zoom(1 / 1.4), { "aria-label": t("Zoom out") }),
      button(t("Fit"), () => this.#fitByHand(), { "aria-label": t("Show all of it") }),
    );
    this.element = h("div.viewport", {}, this.surface, this.tools);
    for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown", "wheel"]) {
      this.surface.addEventListener(name, (event) => this[name](event), { passive: false });
    }
    this.surface.addEventListener("contextmenu", (event) => this.brush && event.preventDefault());
    const resized = () => {
      if (!this.element.clientWidth || this.isPlacedByHand) return;
      this.#arrange?.();
      this.onresize();
    };
    new ResizeObserver(resized).observe(this.element);
  }

  /** Places the drawing now, and again whenever the viewport's size changes. */
  arrange(how) {
    this.#arrange = how;
    this.isPlacedByHand = false;
    if (this.element.clientWidth) how();
  }

  get used() {
    return this.size.used ?? { left: 0, top: 0, width: this.size.width, height: this.size.height };
  }

  get fittingScale() {
    const { width, height } = this.used;
    return Math.min((this.element.clientWidth - 24) / width, (this.element.clientHeight - 24) / height);
  }

  fit(scale = Math.min(this.fittingScale, LARGEST_FIT)) {
    const { left, top, width, height } = this.used;
    this.centre(left + width / 2, top + height / 2, scale);
  }

  #fitByHand() {
    this.onfit();
    this.arrange(() => this.fit());
  }

  /** Brings a point as near the middle as it can come without leaving the drawing's edge behind. */
  centre(x, y, scale = this.scale, smoothly = false) {
    const { left, top, width, height } = this.used;
    const along = (point, start, length, room) =>
      (length * scale <= room - 24
        ? (room - length * scale) / 2
        : Math.min(12, Math.max(room - 12 - length * scale, room / 2 - (point - start) * scale))) -
      start * scale;
    this.#place(
      along(x, left, width, this.element.clientWidth),
      along(y, top, height, this.element.clientHeight),
      scale,
      smoothly,
    );
  }

  get visible() {
    const [left, top] = [-this.x / this.scale, -this.y / this.scale];
    return {
      left,
      top,
      right: left + this.element.clientWidth / this.scale,
      bottom: top + this.element.clientHeight / this.scale,
    };
  }

  zoom(factor, [x, y] = [this.element.clientWidth / 2, this.element.clientHeight / 2]) {
    const scale = Math.min(4, Math.max(Math.min(this.fittingScale * 0.8, 0.5), this.scale * factor));
    this.isPlacedByHand = true;
    this.#place(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  #pan(across, down) {
    const kept = (at, length, room) => Math.min(room - 60, Math.max(60 - length * this.scale, at));
    this.isPlacedByHand = true;
    this.#place(
      kept(this.x + across, this.size.width, this.element.clientWidth),
      kept(this.y + down, this.size.height, this.element.clientHeight),
      this.scale,
    );
  }

  #place(x, y, scale, smoothly = false) {
    if (!(scale > 0)) return;
    Object.assign(this, { x, y, scale });
    this.drawing.classList.toggle("gliding", smoothly);
    this.drawing.classList.add("moving"); // so that it is moved as a picture, and drawn afresh only at rest
    Object.assign(this.drawing.style, { width: `${this.size.width}px`, height: `${this.size.height}px` });
    this.drawing.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(
      () => {
        this.drawing.classList.remove("moving");
        this.onrest();
      },
      smoothly ? 400 : 150,
    );
  }

  #local(event) {
    const box = this.surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  #inDrawing([x, y]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  pointerdown(event) {
    if (event.button && !this.brush) return;
    this.#travel = this.#pointers.size || event.button ? Infinity : 0;
    this.#stroke?.cancel(); // a second finger means a pinch
    this.#stroke = this.#travel ? null : this.brush?.(this.#inDrawing(this.#local(event)));
    this.#pressed = event.target;
    this.#pointers.set(event.pointerId, this.#local(event));
    this.surface.setPointerCapture(event.pointerId);
  }

  pointermove(event) {
    const [was, now] = [this.#pointers.get(event.pointerId), this.#local(event)];
    if (!was) return this.onhover(this.#inDrawing(now), event);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    this.#travel += apart(was, now);
    if (this.#stroke) this.#stroke.move(this.#inDrawing(now));
    else if (other && this.brush) {
      this.#pan((now[0] - was[0]) / 2, (now[1] - was[1]) / 2); // one finger paints, so two must pan
      this.zoom(apart(now, other) / (apart(was, other) || 1), [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2]);
    } else if (other) this.zoom(apart(now, other) / (apart(was, other) || 1), other);
    else if (this.#travel > SLACK) this.#pan(now[0] - was[0], now[1] - was[1]);
  }

  pointerup(event) {
    const clicked = this.#pointers.delete(event.pointerId) && this.#travel <= SLACK;
    if (this.#stroke) this.#stroke.end(clicked);
    else if (clicked) this.onclick(this.#inDrawing(this.#local(event)), this.#pressed, event);
    this.#stroke = null;
  }

  pointercancel(event) {
    this.#pointers.delete(event.pointerId);
    this.#stroke?.cancel();
    this.#stroke = null;
  }

  wheel(event) {
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0015)), this.#local(event));
  }

  keydown(event) {
    if (event.key in KEYS) this.#pan(...KEYS[event.key]);
    else if (["+", "=", "-"].includes(event.key) && !event.ctrlKey && !event.metaKey)
      this.zoom(event.key === "-" ? 1 / 1.4 : 1.4);
    else return;
    event.preventDefault();
  }
}
