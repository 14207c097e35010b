// The editor's facts: those of the files, with the unsaved changes laid over them, and undo.

import { recall, remember } from "./memory.js";

export const YES = "yes";

export const factOf = (part, subject, name = "") => `${part}\t${subject}\t${name}`;
export const wordsOf = (fact) => fact.split("\t");

export class Draft {
  onchange = () => {}; // with each fact that has a new value
  onsettle = () => {}; // after each step
  #saved = new Map();
  #step = new Map(); // the values that the step in progress has replaced
  #done = [];
  #undone = [];
  #typing = null;

  /** The browser keeps the changes under `key`, each with the value that it was made to. */
  constructor(key) {
    this.key = `edits ${key}`;
    this.changes = new Map(recall(this.key, { changes: [] }).changes);
  }

  /** Takes the files' facts. The changes stay, but for those that have been `written`. */
  rebase(facts, written = false) {
    this.#saved = new Map(Object.entries(facts));
    for (const [fact, { now }] of this.changes) if (written || now === this.#inFiles(fact)) this.changes.delete(fact);
    this.#settle();
  }

  #inFiles(fact) {
    return this.#saved.get(fact) ?? "";
  }

  get(fact) {
    return this.changes.get(fact)?.now ?? this.#inFiles(fact);
  }

  /** Those that have a value, or have had one. */
  get facts() {
    return new Set([...this.#saved.keys(), ...this.changes.keys()]);
  }

  /** The changed facts that the files have changed in another way. */
  get clashes() {
    return [...this.changes].filter(([fact, { was }]) => was !== this.#inFiles(fact)).map(([fact]) => fact);
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  set(fact, now) {
    const before = this.get(fact);
    if (before === now) return;
    if (!this.#step.has(fact)) this.#step.set(fact, before);
    if (now === this.#inFiles(fact)) this.changes.delete(fact);
    else this.changes.set(fact, { was: this.changes.get(fact)?.was ?? before, now });
    this.onchange(fact);
  }

  /** Ends a step of undo. Steps in a row with the same `typing` are one. */
  commit(typing = null) {
    const step = this.#take();
    if (!step.size) return;
    if (!typing || typing !== this.#typing) this.#done.push(step);
    [this.#typing, this.#undone] = [typing, []];
    this.#settle();
  }

  rollBack() {
    this.#restore(this.#take());
  }

  undo() {
    if (this.canUndo) this.#undone.push(this.#restore(this.#done.pop()));
    this.#settle();
  }

  redo() {
    if (this.canRedo) this.#done.push(this.#restore(this.#undone.pop()));
    this.#settle();
  }

  /** Back to what the files have, as one step. */
  discard(facts = [...this.changes.keys()]) {
    for (const fact of facts) this.set(fact, this.#inFiles(fact));
    this.commit();
  }

  /** These changes are to replace what the files have now. */
  insist(facts) {
    for (const fact of facts) this.changes.get(fact).was = this.#inFiles(fact);
    this.#settle();
  }

  #take() {
    const step = this.#step;
    this.#step = new Map();
    return step;
  }

  #restore(step) {
    for (const [fact, value] of step) this.set(fact, value);
    this.#typing = null;
    return this.#take();
  }

  #settle() {
    remember(this.key, { changes: [...this.changes] });
    this.onsettle();
  }
}
