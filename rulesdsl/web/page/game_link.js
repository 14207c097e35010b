// A page's line to its game: it sends moves, follows the other screens, and finds the server again after a restart.

import { Barred, Latest, ask, faultsOf, isUnreachable } from "./api.js";
import { announce, reconnected } from "./frame.js";

const RETRY = 1500; // milliseconds
// A browser gives one server six connections, so a page that has long been hidden only asks now and then.
const LONG_HIDDEN = 10 * 60_000;
const SELDOM = 30_000;

export class GameLink {
  seen = null;
  asked = null; // the last move
  isPaused = false; // the bots are not asked to play on
  #moving = new Latest();
  #following = null;
  #isBusy = false;
  #owesLook = false; // the move on its way was sent before the reader or the book changed
  #hiddenAt = document.hidden ? Date.now() : null;
  #timer = 0;
  #closing = new AbortController();

  /** `context()` gives what goes with every request. `show(seen, before)` and `fail(faults)` are told the replies. */
  constructor(context, show, fail) {
    Object.assign(this, { context, show, fail });
    const onVisibility = () => {
      this.#hiddenAt = document.hidden ? Date.now() : null;
      if (!document.hidden && this.#following) this.#follow();
    };
    document.addEventListener("visibilitychange", onVisibility, { signal: this.#closing.signal });
  }

  close() {
    this.#stopFollowing();
    this.#moving.cancel();
    this.#closing.abort();
  }

  /** A move in the position that is shown. One that is made while another is on its way is dropped. */
  move(move, done) {
    if (!this.#isBusy && this.seen) this.#send({ ...(this.asked = move), at: this.seen.at }, done);
  }

  /** Gives way to any move, and waits for one that is on its way. */
  look() {
    if (this.#isBusy) this.#owesLook = true;
    else this.#send({ do: "look" }, null, true);
  }

  #send(move, done, yields = false) {
    this.#stopFollowing();
    this.#isBusy = !yields;
    this.#owesLook = false;
    const arrived = (seen) => {
      const before = this.seen;
      this.#isBusy = false;
      this.seen = seen;
      reconnected();
      this.show(seen, before);
      if (seen.busy && !this.isPaused) this.#send({ do: "on" }, null, Boolean(seen.apart));
      else if (this.#owesLook) this.look();
      else this.#follow();
      done?.(seen);
    };
    const failed = (faults) => {
      this.#isBusy = false;
      if (!(yields && this.seen && isUnreachable(faults))) this.fail(faults);
      if (isUnreachable(faults)) this.#retry(faults[0].message);
      else if (this.seen) this.#follow(yields ? RETRY : 0);
    };
    this.#moving.ask("move", { ...this.context(), ...move }, arrived, failed);
  }

  #stopFollowing() {
    clearTimeout(this.#timer);
    this.#following?.abort();
    this.#following = null;
  }

  #retry(message) {
    announce(message, true);
    this.#stopFollowing();
    this.#timer = setTimeout(() => this.look(), RETRY);
  }

  #follow(delay = 0) {
    this.#stopFollowing();
    const { signal } = (this.#following = new AbortController());
    const follow = async () => {
      const holds = this.#hiddenAt === null || Date.now() - this.#hiddenAt < LONG_HIDDEN;
      try {
        const request = { ...this.context(), mark: this.seen.mark };
        const { changed } = await ask(holds ? "follow?hold" : "follow", request, signal);
        if (signal.aborted) return;
        if (changed) this.look();
        else this.#follow(holds ? 0 : SELDOM);
      } catch (error) {
        if (signal.aborted) return;
        const faults = faultsOf(error);
        if (isUnreachable(faults)) return this.#retry(error.message);
        this.fail(faults, error instanceof Barred);
        if (error instanceof Barred) this.close();
        else this.#timer = setTimeout(() => this.look(), RETRY);
      }
    };
    this.#timer = setTimeout(follow, delay);
  }
}
