// Sends requests to engines in workers, as the server does to its processes.
// Python cannot be interrupted on a plain web host, so a job is cancelled by ending its worker.
// The image makes the next one quick to start.

import { t } from "../words.js";

const MOST = 2; // so that a long job does not hold up the page
const PATIENCE = 500; // milliseconds that a job may run, before another engine is started for whatever comes next
const GRACE = 1000; // milliseconds in which an unwanted job may finish, which is cheaper than a new worker

export class EngineWorker {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #fail = null;

  /** With no image among the supplies it makes one, which is then its `image`. */
  static async start(supplies, onProgress) {
    const engine = new EngineWorker();
    engine.image = await engine.call({ supplies }, onProgress);
    return engine;
  }

  /** One at a time. If it fails, the worker has ended. */
  call(message, onProgress) {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#worker.onerror = (event) => this.end(event.message);
      this.#worker.onmessage = ({ data }) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("error" in data) this.end(data.error);
        else resolve(data.result);
      };
      this.#worker.postMessage(message);
    });
  }

  end(reason = "") {
    this.#worker.terminate();
    this.#fail?.(new Error(t("The rules could not be run in this browser. {reason}", { reason })));
  }
}

export class Engines {
  #supplies;
  #idle;
  #count = 1; // with those that are busy or starting
  #waiting = [];
  #slow = new Set(); // the engines whose jobs have outlasted our patience

  constructor({ supplies, first }) {
    this.#supplies = supplies;
    this.#idle = [first];
  }

  /** Takes and gives JSON. */
  ask(route, body, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => reject(signal.reason));
      this.#waiting.push({ message: { route, body }, signal, resolve, reject });
      this.#dispatch();
    });
  }

  #dispatch() {
    this.#waiting = this.#waiting.filter(({ signal }) => !signal?.aborted);
    while (this.#waiting.length && this.#idle.length) this.#run(this.#idle.pop(), this.#waiting.shift());
    if (this.#slow.size === this.#count && this.#count < MOST) this.#startAnother();
  }

  async #startAnother() {
    this.#count += 1;
    try {
      this.#idle.push(await EngineWorker.start(this.#supplies));
      this.#dispatch();
    } catch (error) {
      if (--this.#count === 0) this.#waiting.splice(0).forEach(({ reject }) => reject(error));
    }
  }

  async #run(engine, { message, signal, resolve, reject }) {
    let ending = 0;
    const cancel = () => (ending = setTimeout(() => engine.end(), GRACE));
    const patience = setTimeout(() => {
      this.#slow.add(engine);
      this.#dispatch();
    }, PATIENCE);
    signal?.addEventListener("abort", cancel);
    try {
      resolve(await engine.call(message));
      this.#idle.push(engine);
    } catch (error) {
      this.#count -= 1;
      reject(error);
    }
    signal?.removeEventListener("abort", cancel);
    clearTimeout(ending);
    clearTimeout(patience);
    this.#slow.delete(engine);
    this.#dispatch();
  }
}
