// The Game pane: what is being played, dice, corrections and resigning.

import { button, checkbox, h, labelled, textInput } from "./dom.js";
import { actions, deliberate, isPlayer } from "./game_cards.js";
import { stacked } from "./lobby.js";
import { t } from "./words.js";

function correction(seen, move) {
  const words = textInput("", () => {}, { placeholder: t("name=value") });
  const edit = (event) => {
    event.preventDefault();
    words.blur();
    move({ do: "edit", text: words.value });
  };
  return h(
    "form",
    { onsubmit: edit },
    labelled(t("Correct the position"), words),
    seen.apart && h("p.soft", {}, t("The other side is asked first. Author's view shows the names to use.")),
  );
}

/** Something that cannot be taken back, behind a fold. */
function folded(summary, warning, label, onclick) {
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
    h("p.soft", {}, stacked(seen.layers)),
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
        ? folded(t("Resign…"), t("This ends the game, and cannot be taken back."), t("Resign"), () =>
            move({ do: "resign" }),
          )
        : folded(
            t("Go on apart…"),
            t("Each player gets a link of their own, and this page will only watch."),
            t("Make the links"),
            playApart,
          )),
  ];
}
