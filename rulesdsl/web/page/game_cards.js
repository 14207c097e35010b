// What stands in the place of a question: a hand-over, a request, a wait, a fault or the result.

import { button, citing, h, prose } from "./dom.js";
import { series, t } from "./words.js";

const PAUSE = 700; // milliseconds before a button that must not be hit by accident can be pressed

/** It takes the focus itself, so that a second press of Enter does nothing. */
const card = (heading, ...rest) =>
  h("section.question", {}, h("h2", { "aria-live": "polite", tabindex: -1, "data-first": true }, heading), rest);

export const actions = (...buttons) => h("div.actions", {}, buttons);

/** A button that a click meant for the screen before cannot press. */
export function deliberate(label, onclick) {
  const made = button(label, (event) => event.detail < 2 && onclick(), { class: "primary", disabled: true });
  setTimeout(() => (made.disabled = false), PAUSE);
  return made;
}

export const nameOf = (seen, side) => seen.scene.names.sides[side] ?? side;

export const waitingFor = (seen) =>
  t("Waiting for {side}", { side: series(seen.awaited.map((side) => nameOf(seen, side))) });

export const isPlayer = (seen) => !seen.apart || Boolean(seen.viewer);

function consent(seen, link) {
  const { asked } = link;
  const told = h("p.undone", {}, seen.barrier);
  if (!seen.apart) {
    const yes = asked.do === "edit" ? t("Yes, correct it") : t("Yes, take it back");
    const people = Object.keys(seen.scene.names.sides).filter((side) => !Object.hasOwn(seen.bots, side));
    const isAlone = Object.keys(seen.bots).length > 0 && people.length < 2;
    return card(
      isAlone ? t("Take it back?") : t("Does everybody agree?"),
      told,
      actions(
        button(t("No"), () => link.move({ do: "refuse" })),
        deliberate(yes, () => link.move({ ...asked, agreed: true })),
      ),
    );
  }
  const others = Object.keys(seen.apart.taken).filter((side) => side !== seen.viewer);
  const side = series(others.map((each) => nameOf(seen, each)));
  return card(
    side ? t("This needs the consent of {side}", { side }) : t("Take it back?"),
    told,
    actions(
      button(t("Cancel"), () => link.move({ do: "look" })),
      deliberate(side ? t("Ask {side}", { side }) : t("Yes, take it back"), () => link.move({ do: "ask_undo" })),
    ),
  );
}

function request(seen, link) {
  const { text, detail, isOwn, isAsked } = seen.apart.request;
  const answers = [
    button(t("Refuse"), () => link.move({ do: "refuse" })),
    deliberate(t("Accept"), () => link.move({ do: "accept" })),
  ];
  return card(
    isAsked ? text : waitingFor(seen),
    !isAsked && h("p", {}, text),
    detail && h("p.undone", {}, detail),
    actions(isAsked && answers, isOwn && button(t("Withdraw the request"), () => link.move({ do: "withdraw" }))),
  );
}

function breakdown(seen, link) {
  const { text, cause } = seen.breakdown;
  const where = seen.apart
    ? t("The host can see the cause with {command}.", { command: h("code", {}, "rulesdsl replay") })
    : !seen.author && t("Author's view shows the place in the rules.");
  return card(
    citing(text),
    h("p", {}, t("Nothing is lost: take back the last choice, and then make another or correct the position.")),
    h("p.soft", {}, where),
    cause && !seen.author && h("details", {}, h("summary", {}, t("The cause")), h("p", {}, prose(cause))),
    isPlayer(seen) && actions(deliberate(t("Take back the last choice"), () => link.move({ do: "undo" }))),
  );
}

function thinking(link, redraw) {
  const pause = () => {
    link.isPaused = !link.isPaused;
    redraw();
    if (!link.isPaused) link.move({ do: "on" });
  };
  return card(
    link.isPaused ? t("Paused") : t("The computer is playing…"),
    actions(button(link.isPaused ? t("Go on") : t("Pause"), pause)),
  );
}

function handOver(seen, link) {
  const side = nameOf(seen, seen.handTo);
  const { leaving } = seen;
  const undo = () => link.move({ do: "undo" });
  return card(
    t("Now {side} must play", { side }),
    h("p.soft", {}, t("The screen shows only what every side may see.")),
    actions(
      deliberate(t("I am {side}, and alone", { side }), () => link.move({ do: "look", viewer: seen.handTo })),
      leaving && leaving !== seen.handTo && button(`↶ ${t("Undo for {side}", { side: nameOf(seen, leaving) })}`, undo),
    ),
  );
}

function waiting(seen) {
  const absent = seen.awaited.filter((side) => !seen.apart.taken[side]).map((side) => nameOf(seen, side));
  return card(
    seen.awaited.length ? waitingFor(seen) : t("The computer is playing…"),
    absent.length > 0 && h("p.soft", {}, t("The link for {side} has not been opened yet.", { side: series(absent) })),
  );
}

/** `lobby` is the address of the list of games, if the page may go there. */
export function cardFor(seen, { link, redraw, lobby }) {
  if (seen.barrier) return consent(seen, link);
  if (seen.apart?.request) return request(seen, link);
  if (seen.verdict) return card(seen.verdict, lobby && actions(h("a", { href: lobby }, t("Play another"))));
  if (seen.breakdown) return breakdown(seen, link);
  if (seen.busy) return thinking(link, redraw);
  if (seen.handTo) return handOver(seen, link);
  return seen.apart && waiting(seen);
}
