// The saved games: this rulebook's, and beneath a fold the others'. Each opens under its own rulebook.

import { Latest, ask, faultsOf, link } from "./api.js";
import { faultList, fill, h } from "./dom.js";
import { series, t, when } from "./words.js";

function standing({ heading, verdict, awaited, hasFailed }) {
  const waits = awaited.length > 0 && t("Waiting for {side}", { side: series(awaited) });
  return [heading, verdict || (hasFailed ? t("Stopped by a fault in the rules") : waits)].filter(Boolean).join(" · ");
}

export class SaveList {
  element = h("div");
  #listing = new Latest();
  #wanted = new AbortController();

  close() {
    this.#listing.cancel();
    this.#wanted.abort();
  }

  load(book) {
    this.close();
    this.#wanted = new AbortController();
    const listed = ({ games }) => {
      const own = games.filter((game) => game.book === book.key);
      const others = games.filter((game) => !own.includes(game));
      const rest = h("div.rows");
      const opened = () => rest.hasChildNodes() || this.#list(rest, others, book);
      fill(
        this.element,
        own.length
          ? this.#list(h("div.rows"), own, book)
          : h("p.soft", {}, t("Every move is saved as it is made. Your games will be listed here.")),
        others.length > 0 &&
          h(
            "details",
            { ontoggle: opened },
            h("summary", {}, t("Games of other rulebooks ({count})", { count: others.length })),
            rest,
          ),
      );
    };
    this.#listing.ask("games", { book: book.key }, listed, (faults) => fill(this.element, faultList(faults)));
  }

  /** A game that has changed since it was last listed must be replayed, so those are filled in one by one. */
  #list(element, games, book) {
    const { signal } = this.#wanted;
    const rows = games.map((game) => h("a.row", { href: link("play", game.book || book.key, { game: game.name }) }));
    const show = (game, row, state) => {
      const title = [game.book !== book.key && game.bookTitle, game.summary?.scenario].filter(Boolean).join(" · ");
      const about = [when(game.time), game.summary?.isApart && t("played apart"), game.name];
      fill(
        row,
        h("span", {}, title || game.name),
        h("span", {}, state),
        h("span.soft", {}, about.filter(Boolean).join(" · ")),
      );
    };
    const summarise = async () => {
      for (const [place, game] of games.entries()) {
        try {
          game.summary ??= await ask("summary", { book: game.book, game: game.name }, signal);
          show(game, rows[place], standing(game.summary));
        } catch (error) {
          if (signal.aborted) return;
          show(game, rows[place], faultList(faultsOf(error)));
        }
      }
    };
    games.forEach((game, place) => show(game, rows[place], game.summary ? standing(game.summary) : "…"));
    summarise();
    return fill(element, rows);
  }
}
