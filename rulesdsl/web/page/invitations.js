// The host's list of a game's seats, with their links.

import { ask, faultsOf } from "./api.js";
import { button, faultList, fill, h, sideBadge, textInput } from "./dom.js";
import { nameOf } from "./game_cards.js";
import { t } from "./words.js";

// The server keeps only digests, and the host should keep no other player's link. So these last until a reload.
const issued = new Map();

/** Takes the reply to `begin` or `invite`. */
export function keepTokens({ game, tokens }) {
  issued.set(game, { ...issued.get(game), ...tokens });
}

export class Invitations {
  element = h("section.seats");
  #problem = h("div", { role: "alert" });
  #address = null;
  #seen = null;
  #confirming = null; // the side whose link is about to be replaced
  #shown = "";

  /** `context()` names the game and its rulebook. */
  constructor(context) {
    this.context = context;
  }

  async show(seen) {
    this.#seen = seen;
    try {
      this.#address ??= (await ask("address")).address;
      this.#draw();
    } catch (error) {
      fill(this.element, fill(this.#problem, faultList(faultsOf(error))));
      this.#shown = "";
    }
  }

  #draw() {
    const { taken } = this.#seen.apart;
    const tokens = issued.get(this.context().game) ?? {};
    const shown = JSON.stringify([taken, tokens, this.#confirming, this.#seen.scene.names.sides]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const onlyHere = t("These links work only on this computer. For others, start the server with {host} or {url}.", {
      host: h("code", {}, "--host 0.0.0.0"),
      url: h("code", {}, "--public-url"),
    });
    fill(
      this.element,
      h("h3", {}, t("Seats")),
      h("p.soft", {}, t("Open your own link, and send each of the others theirs. This page only watches.")),
      !this.#address && h("p.notice", {}, onlyHere),
      [...Object.keys(taken), ""].map((side) => this.#row(side, tokens[side], taken[side])),
      Object.keys(tokens).length > 0 && h("p.soft", {}, t("A link is shown only until you reload this page.")),
      this.#problem,
    );
  }

  #row(side, token, isTaken) {
    const name = side ? nameOf(this.#seen, side) : t("Observers");
    const state = side && h("span.soft", {}, isTaken ? t("opened") : t("not opened yet"));
    const confirm = (which) => () => {
      this.#confirming = which;
      this.#draw();
    };
    const again =
      this.#confirming === side
        ? [
            h("p", {}, t("The old link will stop working, and the log will say so.")),
            button(t("Cancel"), confirm(null)),
            button(t("Issue a new link"), () => this.#issue(side), { class: "primary" }),
          ]
        : button(t("New link…"), confirm(side));
    return h(
      "div.seat",
      { "data-seat": side, role: "group", "aria-label": name },
      h("div", {}, side ? sideBadge(side, name) : h("span.side", {}, name), state),
      token && this.#link(name, token),
      h("div.actions", {}, again),
    );
  }

  #link(name, token) {
    const [here, href] = [location.href, this.#address || location.href].map(
      (at) => new URL(`seat/#${token}`, at).href,
    );
    const input = textInput(href, () => {}, { readonly: true, "aria-label": t("The link for {side}", { side: name }) });
    const copy = async ({ currentTarget }) => {
      input.select();
      // A page that is served over plain HTTP has no `clipboard`.
      const copying = navigator.clipboard?.writeText(href).then(
        () => true,
        () => false,
      );
      if ((await copying) || document.execCommand("copy")) fill(currentTarget, t("Copied"));
    };
    return h("div.typed", {}, input, button(t("Copy"), copy), h("a", { href: here, target: "_blank" }, t("Open")));
  }

  async #issue(side) {
    this.#confirming = null;
    this.#draw();
    try {
      keepTokens(await ask("invite", { ...this.context(), side }));
      fill(this.#problem);
    } catch (error) {
      fill(this.#problem, faultList(faultsOf(error)));
    }
    this.#draw();
  }
}
