// The messages that the players of a game leave for each other.

import { fill, h, sideBadge, textInput } from "./dom.js";
import { nameOf } from "./game_cards.js";
import { t, when } from "./words.js";

export class Messages {
  /** `say(text, done)` sends one. */
  constructor(say) {
    const input = textInput("", () => {}, {
      maxlength: 1000,
      autocapitalize: "sentences",
      spellcheck: "true",
      "aria-label": t("Your message"),
      placeholder: t("Your message"),
    });
    const send = (event) => {
      event.preventDefault();
      if (input.value.trim()) say(input.value, () => (input.value = ""));
    };
    this.list = h("div.messages", { role: "log" });
    this.element = h(
      "div.pane.chat",
      {},
      this.list,
      h("form.typed", { onsubmit: send }, input, h("button", {}, t("Send"))),
    );
  }

  show(seen) {
    const { messages } = seen.apart;
    const item = ({ side, time, text }) =>
      h("div", {}, sideBadge(side, nameOf(seen, side)), h("small.soft", {}, when(time)), h("p", {}, text));
    const none = h("p.soft", {}, t("Leave a message for the other side. Observers do not see it."));
    fill(this.list, messages.length ? messages.map(item) : none);
    this.scroll();
  }

  scroll() {
    this.list.scrollTop = this.list.scrollHeight;
  }
}
