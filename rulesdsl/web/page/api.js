// Talking to the server.

import { reader, t } from "./words.js";

/** The server's answer was a list of faults. */
class Failure extends Error {
  constructor(faults) {
    super(faults[0].message);
    this.faults = faults;
  }
}

/** The server could not be reached. Whatever tells of that is taken down once it can be. */
class Unreachable extends Failure {
  constructor() {
    const message = t("The server is not answering. Nothing is lost, and this page will go on when it is back.");
    super([{ message, notes: [], severity: "error unreachable" }]);
  }
}

/** The server will not answer this page again: its token is wrong. */
export class Barred extends Error {}

export const isUnreachable = (faults) => faults.some(({ severity }) => severity.includes("unreachable"));

export function faultsOf(error) {
  return error.faults ?? [{ message: error.message, notes: [], severity: "error" }];
}

/** Where the page is served from. A published site, which has no server, puts its own in place of each of these. */
export const host = {
  lacks: [], // the names of tools
  headers: {}, // that go with every request

  /** A fault, as the reader is to be told it. */
  retold: (fault) => fault,

  /** Takes and gives JSON. */
  async send(route, body, signal) {
    const headers = { "Content-Type": "application/json", ...this.headers };
    let response, text;
    try {
      response = await fetch(`api/${route}`, { method: "POST", headers, body, signal });
      text = await response.text();
    } catch (error) {
      throw signal?.aborted ? error : new Unreachable();
    }
    const isJson = response.headers.get("Content-Type")?.includes("json");
    if ([401, 403].includes(response.status)) {
      throw new Barred(
        isJson ? t("This link does not lead to a game. If it once did, ask the host for a new one.") : text,
      );
    }
    if (isJson) return text;
    if (response.status >= 500) throw new Unreachable(); // a proxy says so, or the server as it stops
    throw new Error(text || t("The server stopped working."));
  },

  backdrop(book, scenario) {
    return `backdrop?${new URLSearchParams({ book, scenario })}`;
  },

  rulebook(book, cite) {
    const query = new URLSearchParams(reader.language === "en" ? { book } : { book, language: reader.language });
    return `rulebook?${query}${reader.author ? "&author" : ""}${cite && `#rule-${cite}`}`;
  },
};

export async function ask(route, request = {}, signal = undefined) {
  const answer = JSON.parse(await host.send(route, JSON.stringify({ ...request, reader }), signal));
  if (answer.failed) throw new Failure(answer.failed.map(host.retold));
  return answer;
}

/** A line of requests of which only the latest matters. Dropping a request cancels its work on the server. */
export class Latest {
  #controller = null;

  cancel() {
    this.#controller?.abort();
  }

  /** Neither callback is called once it has been cancelled or overtaken. */
  async ask(route, request, onAnswer, onFaults) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    let answer;
    try {
      answer = await ask(route, request, signal);
    } catch (error) {
      if (!signal.aborted) onFaults(faultsOf(error));
      return;
    }
    if (!signal.aborted) onAnswer(answer);
  }
}

/** As `Latest`, for short requests that come in quick succession. To cancel one would cost more than to wait for it. */
export class Patient {
  #latest = 0;
  #last = Promise.resolve();

  cancel() {
    this.#latest++;
  }

  ask(route, request, onAnswer, onFaults) {
    const own = ++this.#latest;
    const ifLatest = (callback) => (found) => own === this.#latest && callback(found);
    const failed = ifLatest((error) => onFaults(faultsOf(error)));
    const send = ifLatest(() => ask(route, request).then(ifLatest(onAnswer), failed));
    const done = this.#last.then(send);
    this.#last = done.catch(reportError);
    return this.#last;
  }
}

export function link(tool, book, more = {}) {
  return `#/${tool}?${new URLSearchParams({ book, ...more })}`;
}

/** The address of a scenario's picture of its map; "" with no scenario. */
export function backdropOf(book, scenario) {
  return scenario && host.backdrop(book, scenario);
}

/** The address of the living rulebook, or of one rule in it. */
export function rulebookOf(book, cite = "") {
  return host.rulebook(book, cite);
}
