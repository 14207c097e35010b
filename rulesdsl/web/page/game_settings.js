// The Game pane: what is being played, dice, corrections and resigning.

import { button, checkbox, h, textInput } from "./dom.js";
import { actions, deliberate, isPlayer } from "./game_cards.js";
import { layersTitle } from "./lobby.js";
import { t } from "./words.js";

/** A correction that names a unit in sight, the player's own if they have one, as its counter does. */
function example({ scene: { units }, viewer }) {
  const isPlain = (unit) => unit.counter && unit.hex && units.filter(({ name }) => name === unit.name).length === 1;
  const unit = units.find((each) => isPlain(each) && each.side === viewer) ?? units.find(isPlain);
  return unit && { words: `${unit.name}.hex=${unit.hex}`, unit: unit.name, hex: unit.hex };
}

function correction(seen, move) {
  const shown = example(seen);
  const words = textInput("", () => {}, {
    placeholder: shown?.words ?? t("name=value"),
    required: true,
    id: "correction",
  });
  const edit = (event) => {
    event.preventDefault();
    words.blur();
    move({ do: "edit", text: words.value });
  };
  const how = shown && t("{words} puts {unit} in {hex}.", { ...shown, words: h("kbd", {}, shown.words) });
  const names = t(
    "For the names of other values, press {button} (Author's view) at the top, and look under Units or Turn.",
    {
      button: h("kbd", {}, "</>"),
    },
  );
  return h(
    "form.correction",
    { onsubmit: edit },
    h("label", { for: "correction" }, t("Correct the position")),
    h("div.typed", {}, words, h("button", {}, seen.apart ? t("Ask") : t("Correct"))),
    h("p.soft", {}, how, " ", !seen.author && names, " ", seen.apart && t("The other side is asked first.")),
  );
}

/** Something that cannot be taken back, behind a fold. */
function irrevocable(summary, warning, label, onclick) {
  const confirm = h("div");
  const toggled = ({ target }) =>
    confirm.replaceChildren(...(target.open ? [h("p", {}, warning), actions(deliberate(label, onclick))] : []));
  return h("details", { ontoggle: toggled }, h("summary", {}, summary), confirm);
}

/** `file` and `lobby` are the save's name and the address of the list of games, for the host's page alone. */
export function gameSettings(seen, { move, file, lobby, ownDice, setOwnDice, playApart }) {
  const isOn = isPlayer(seen) && !seen.verdict;
  return [
    h("h3", {}, seen.title),
    h("p.soft", {}, layersTitle(seen.layers)),
    file
      ? h(
          "p",
          {},
          t("Every move is saved in {file}.", { file: h("code.file", {}, file) }),
          " ",
          h("a", { href: lobby }, t("All games")),
        )
      : h("p", {}, t("Every move is saved. Bookmark this page to come back to it.")),
    !seen.apart && checkbox(t("I roll and draw for myself"), ownDice, setOwnDice),
    isOn && correction(seen, move),
    isOn &&
      (seen.apart
        ? irrevocable(t("Resign…"), t("This ends the game, and cannot be taken back."), t("Resign"), () =>
            move({ do: "resign" }),
          )
        : irrevocable(
            t("Go on apart…"),
            t("Each player gets a link of their own, and this page will only watch."),
            t("Make the links"),
            playApart,
          )),
  ];
}
