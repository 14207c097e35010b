// The living rulebook, over the page. It is there to read while the engine loads, and links to it open in it,
// since a site on a home screen has no tabs.

import { button, fill, h } from "../dom.js";
import { t } from "../words.js";

const SLOW = 6000; // milliseconds after which even a later visit shows the rulebook

export class Reading {
  #words = h("span", { role: "status" });
  #meter = h("progress", { max: 1 });
  #bar = h("footer");
  #sheet = h("dialog.rulebook");
  #isLoading = true;
  #isTouched = false;

  /** `address` gives that of the rulebook, in the reader's language. */
  constructor(address) {
    this.address = address;
    this.#sheet.addEventListener("cancel", (event) => this.#isLoading && event.preventDefault());
    this.#sheet.addEventListener("close", () => this.#sheet.open || fill(this.#sheet));
    this.#sheet.addEventListener("keydown", (event) => event.stopPropagation()); // no key answers the question beneath
    addEventListener("click", (event) => this.#follow(event));
    document.body.append(this.#sheet);
    setTimeout(() => this.#isLoading && !this.#sheet.open && this.progress(t("Reading the rules…")), SLOW);
  }

  /** With no `share`, it is not known how much is left. */
  progress(words, share) {
    if (this.#words.textContent !== words) fill(this.#words, words);
    if (share !== undefined) this.#meter.value = share;
    this.#meter.ariaLabel = words;
    if (!this.#meter.isConnected) fill(this.#bar, this.#words, this.#meter);
    this.#show(this.address());
  }

  /** Resolves when the reader wants to try again. */
  failed(reason) {
    this.#show(this.address());
    return new Promise((resolve) => {
      fill(this.#bar, h("span", { role: "alert" }, reason), button(t("Try again"), resolve, { class: "primary" }));
    });
  }

  /** Nobody is taken from what they are reading. */
  ready() {
    this.#isLoading = false;
    if (this.#isTouched) this.#offerWayOut(t("Ready"), t("Step"));
    else this.#sheet.close();
  }

  #offerWayOut(words, label) {
    fill(
      this.#bar,
      fill(this.#words, words),
      button(label, () => this.#sheet.close(), { class: "primary" }),
    );
  }

  #show(address) {
    if (this.#sheet.open) return;
    const frame = h("iframe", { src: address, title: t("The living rulebook") });
    frame.addEventListener("load", () => {
      for (const type of ["pointerdown", "keydown", "wheel"])
        frame.contentWindow.addEventListener(type, () => (this.#isTouched = true), { passive: true });
    });
    this.#sheet.ariaLabel = frame.title;
    fill(this.#sheet, this.#bar, frame).showModal();
  }

  #follow(event) {
    const address = event.target.closest?.("a")?.getAttribute("href");
    if (!address?.startsWith("rulebook-") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.#isTouched = true;
    this.#offerWayOut("", t("Close"));
    this.#show(address);
  }
}
