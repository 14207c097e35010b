// The screens that a tool has been through, so that Undo and the browser's Back each go back by one.

const MOST_KEPT = 40;

export class Screens {
  #stop = new AbortController();

  /** `state.past` has the earlier screens, and `state.screen` counts them. `restore` is given one to go back to. */
  constructor(state, restore) {
    Object.assign(this, { state, restore, place: location.hash });
    this.first = state.screen; // the browser's history has an entry for each one since this
    history.replaceState({ screen: state.screen }, "");
    const returned = (event) => location.hash === this.place && this.#returnTo(event.state?.screen ?? state.screen);
    addEventListener("popstate", returned, { signal: this.#stop.signal });
  }

  get canGoBack() {
    return this.state.past.length > 0;
  }

  close() {
    this.#stop.abort();
  }

  /** Another screen is about to take the place of this one. */
  leave(screen) {
    const { state } = this;
    state.past = [...state.past, structuredClone(screen)].slice(-MOST_KEPT);
    history.pushState({ screen: ++state.screen }, "");
  }

  back() {
    const { state } = this;
    if (!this.canGoBack) return;
    const hasEntry = state.screen > this.first && history.state?.screen === state.screen;
    this.#returnTo(state.screen - 1);
    this.first = Math.min(this.first, state.screen);
    if (hasEntry) history.back();
    else history.replaceState({ screen: state.screen }, "");
  }

  #returnTo(number) {
    const { state } = this;
    const count = Math.min(state.screen - number, state.past.length);
    if (count <= 0) return;
    state.screen -= count;
    this.restore(state.past.splice(-count)[0]);
  }
}

const SAME_PLACE = 32; // pixels
const SAME_TAP = 450; // milliseconds

/**
 * The second half of a double click or tap would land on the next screen, so it is dropped. `screen` tells which is shown.
 * A viewport acts when the pointer lifts, which is before the click, so its owner asks the function that is returned.
 */
export function dropSecondTaps(element, screen) {
  let [last, presses] = [null, 0];
  const isStray = (event) => {
    const control = event.target.closest("button, a, summary, label, .surface");
    const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY, screen: screen(), control };
    const isClose = last && tap.at - last.at < SAME_TAP && Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_PLACE;
    const isTouch = event.pointerType === "touch";
    const isDouble = (event.type === "click" || isTouch ? event.detail : presses) > 1;
    const hasMovedOn = last?.screen !== tap.screen;
    if (isDouble ? hasMovedOn || last.control !== control : isTouch && isClose && hasMovedOn) return true;
    last = tap;
    return false;
  };
  const drop = (event) => {
    if (event.target.closest(".surface") || !isStray(event)) return;
    event.stopPropagation();
    event.preventDefault();
  };
  element.addEventListener("mousedown", (event) => (presses = event.detail), { capture: true });
  element.addEventListener("click", drop, { capture: true });
  return isStray;
}
