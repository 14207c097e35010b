// Play: a whole game on its map. The server holds the game, and sends only what the player at the screen may see.

import { Latest, backdropOf, link } from "./api.js";
import { hasValues, paintSides } from "./counters.js";
import { button, faultList, fill, focusOn, h, sideBadge } from "./dom.js";
import { cardFor, isPlayer, nameOf, waitingFor } from "./game_cards.js";
import { GameLink } from "./game_link.js";
import { Messages } from "./game_messages.js";
import { Panes } from "./game_panes.js";
import { PastTool } from "./game_past.js";
import { gameSettings } from "./game_settings.js";
import { Invitations, keepTokens } from "./invitations.js";
import { Lobby } from "./lobby.js";
import { logLines, logList } from "./log.js";
import { MapView } from "./map.js";
import { recall, remember } from "./memory.js";
import { oddsList } from "./order_cards.js";
import { Orders } from "./orders.js";
import { readFrom } from "./passages.js";
import { Question } from "./question.js";
import { makeRoom } from "./room.js";
import { dropSecondTaps } from "./screens.js";
import { SightTool } from "./sight.js";
import { inForce, standingOffers } from "./standing.js";
import { forces, hands, sequences, tracks } from "./tracks.js";
import { t, tn } from "./words.js";

const MOST_LINES = 300;

export function PlayTool(book, words) {
  return words.has("game") ? new GameView(book, words.get("game")) : new Lobby(book);
}

export class GameView {
  #checking = new Latest();
  #question = null;
  #docked = ""; // tells what the dock shows from anything else that it could
  #wholeLog = false;
  #moved = new Set(); // the units that have changed their hex since the player's last order
  #wasAway = true; // there may be news that the player has not watched

  /** `game` is the name of the save, or null on the page of a seat, which has only one. */
  constructor(book, game) {
    this.game = game;
    this.wishes = game ? recall(`game ${game}`, { own_dice: false }) : {};
    const context = () => this.context();
    this.link = new GameLink(
      context,
      (seen, before) => this.#arrived(seen, before),
      (faults, isFinal) => this.#failed(faults, isFinal),
    );
    this.map = new MapView();
    this.sight = new SightTool(this.map, context);
    this.orders = new Orders(this.map, context, (move) => this.#answer(move));
    this.past = new PastTool(
      context,
      (past) => this.#showPast(past),
      () => this.#show(true),
    );
    this.messages = new Messages((text, done) => this.link.move({ do: "say", text }, done));
    this.invitations = new Invitations(() => ({ game, book: this.book.key }));
    this.banner = h("div.banner");
    this.dock = h("div.dock", {}, h("p.waiting", {}, t("Opening the game…")));
    this.problem = h("div", { role: "alert" });
    this.edited = h("div");
    this.strip = h("div.strip");
    this.log = logList(t("The log"));
    this.log.addEventListener("pointerover", ({ target }) => this.map.point(target.dataset.place));
    this.log.addEventListener("click", (event) => this.#findNamed(event));
    this.aside = h("aside.aside", { "aria-label": t("The turn") });
    this.element = h("div.split.play");
    const [Hand, Turn, Units, Game] = ["div.pane.hands", "div.pane", "div.pane", "div.pane"].map((each) => h(each));
    this.pane = { Log: this.log, Hand, Turn, Units, Chat: this.messages.element, Game };
    this.panes = new Panes(
      this.pane,
      this.element,
      () => this.move({ do: "undo" }),
      () => this.#paneShown(),
    );
    fill(
      this.element,
      h("div.panel", {}, this.panes.element, Object.values(this.pane), this.past.element, this.strip, this.dock),
      h("div.stage", {}, this.banner, this.map.element, this.sight.element),
      this.aside,
    );
    this.map.isStray = dropSecondTaps(this.element, () => this.orders.screen);
    this.panes.show("Log");
    for (const name of ["Hand", "Chat"]) this.panes.offer(name, false);
    this.reload(book);
  }

  /** What goes with every request about the game. The viewer is never remembered, so a reload shows nobody's secrets. */
  context() {
    const shown = { drawn: this.map.drawn, whole_log: this.#wholeLog };
    const viewer = this.link.seen?.viewer ?? "";
    return this.game ? { game: this.game, book: this.book.key, viewer, ...this.wishes, ...shown } : shown;
  }

  move(move, done) {
    if (this.past.isOpen) return;
    this.panes.shrink();
    this.#moved.clear();
    this.link.move(move, done);
  }

  #answer(move) {
    this.#wasAway = false;
    this.move(move);
  }

  reload(book) {
    this.book = book;
    this.#docked = "";
    this.link.look();
    // If this fails, the game still goes on under its own rules.
    const arrived = (origin) => this.#showOrigin(origin);
    if (this.game) this.#checking.ask("origin", { book: book.key, game: this.game }, arrived, () => {});
  }

  close() {
    this.link.close();
    this.past.close(false);
    this.#checking.cancel();
    if (this.#isForeign) readFrom({ key: this.book.key, passages: this.book.passages });
  }

  key(event) {
    if (this.past.isOpen) this.past.key(event);
    else if (event.key === "u" && !this.panes.undo.hidden) this.move({ do: "undo" });
    else if (event.key === "s") this.sight.switch();
    else if (event.key === ",") this.#lookBack();
    else if (event.key === "Escape") {
      this.sight.switch(false);
      this.orders.cancel();
    } else if (this.#question?.element.checkVisibility()) this.#question.key(event);
  }

  #findNamed(event) {
    const { place } = event.target.dataset;
    if (!place) return;
    event.preventDefault(); // or its line would unfold
    this.panes.shrink();
    this.map.reveal([place]);
    this.map.flash(place);
  }

  // The host's page

  #isForeign = false; // its rulebook is not served, and so the frame's is another

  get #lobby() {
    return this.game && link("play", this.book.key);
  }

  #showOrigin({ book, scenario, edited }) {
    if (book && book !== this.book.key) return location.replace(link("play", book, { game: this.game }));
    if ((this.#isForeign = !book)) readFrom(null);
    this.map.backdrop(backdropOf(book, scenario));
    const replay = button(t("Replay it under them"), () => this.#replay());
    const foreign = t("This game's rulebook is not served here. It goes on under its own rules, without their text.");
    fill(
      this.edited,
      edited && h("p.notice", {}, t("The rules or the scenario have been edited since this game began."), " ", replay),
      !book && h("p.notice", {}, foreign),
    );
  }

  #replay() {
    fill(this.edited); // a second click would make a second save
    const opened = ({ game }) => (location.hash = link("play", this.book.key, { game }));
    this.#checking.ask("replay", { book: this.book.key, game: this.game }, opened, (faults) => this.#failed(faults));
  }

  #playApart() {
    const seated = (reply) => {
      keepTokens(reply);
      this.panes.show("Log", false);
      this.reload(this.book);
    };
    const request = { book: this.book.key, game: this.game, ...this.wishes };
    this.#checking.ask("invite", request, seated, (faults) => this.#failed(faults));
  }

  // Replies

  #failed(faults, isFinal = false) {
    fill(this.problem, faultList(faults));
    this.panes.shrink();
    if (isFinal) {
      this.map.offer((this.#question = null));
      this.orders.begin(null, null);
    }
    if (isFinal || !this.link.seen) {
      this.#docked = "";
      fill(this.dock, this.problem, this.#lobby && h("a", { href: this.#lobby }, t("All games")));
    }
  }

  #arrived(seen, before) {
    if ((seen.viewer ?? "") !== (before?.viewer ?? "")) {
      this.sight.switch(false);
      this.past.close(false);
    }
    this.#wasAway = "since" in seen && (!seen.apart || document.hidden || this.#wasAway);
    const was = new Map(before?.scene.units.map(({ id, hex }) => [id, hex]));
    for (const { id, hex } of before ? seen.scene.units : []) if (hex !== was.get(id)) this.#moved.add(id);
    this.#showTitle(seen);
    this.panes.offer("Chat", Boolean(seen.apart && seen.viewer), seen.apart?.unread);
    this.panes.undo.hidden = !isPlayer(seen) || Boolean(seen.apart?.isResigned);
    if (seen.apart) this.messages.show(seen);
    if (!this.past.isOpen) this.#show(seen.viewer !== before?.viewer);
    paintSides(this.element, seen.scene.sides);
    if (seen.apart?.unread) queueMicrotask(() => this.#paneShown());
  }

  #paneShown() {
    this.log.scrollTop = this.log.scrollHeight;
    this.messages.scroll();
    const isReading = this.panes.current === "Chat" && !document.hidden;
    if (isReading && this.link.seen?.apart?.unread) this.link.move({ do: "read" });
  }

  #showTitle(seen) {
    const isOwnTurn = seen.viewer && seen.awaited.includes(seen.viewer) && (seen.apart || !seen.handTo);
    const waits = seen.awaited.length > 0 && (isOwnTurn ? `● ${t("Your turn")}` : waitingFor(seen));
    this.panes.grow.classList.toggle("due", Boolean(isOwnTurn));
    const unread = seen.apart?.unread ? `(${seen.apart.unread}) ` : "";
    const state = seen.verdict ? t("Game over") : waits;
    document.title = unread + [state, seen.title || seen.layers.at(-1)].filter(Boolean).join(" · ");
  }

  /** Draws the present. Unless it does so `afresh`, what the player is in the middle of is left alone. */
  #show(afresh) {
    const { seen } = this.link;
    const phases = seen.sequences.flat().filter(({ current }) => current);
    const phase = phases.map(({ title }) => title).slice(-2);
    this.element.classList.remove("looking-back");
    this.#showPosition(seen.scene, seen.heading || phase.join(" › ") || seen.title, seen.sequences);
    this.#showLog(seen);
    const settings = this.pane.Game;
    const isInUse = settings.contains(document.activeElement) && !document.activeElement.matches("button");
    if (afresh || !isInUse) fill(settings, this.#settings(seen));
    const docked = JSON.stringify(
      seen.busy
        ? ["busy"]
        : [seen.at, seen.awaited, seen.handTo, seen.author, seen.barrier, seen.stale, seen.standing, seen.apart?.taken],
    );
    if (afresh || docked !== this.#docked) this.#showDock(seen);
    else fill(this.problem);
    this.#docked = docked;
    this.#offer();
    if (this.game && seen.apart) this.invitations.show(seen).then(() => paintSides(this.element, seen.scene.sides));
    paintSides(this.element, seen.scene.sides);
    this.log.scrollTop = this.log.scrollHeight;
  }

  /** What a click on the map does. */
  #offer() {
    this.map.offer(this.#question?.offer);
  }

  #lookBack(since = null) {
    if (!this.link.seen) return;
    this.sight.switch(false);
    this.panes.show("Log", false);
    this.past.open(since);
  }

  #showPast({ scene, heading, log, tables }) {
    this.element.classList.add("looking-back");
    this.orders.begin(null, null);
    this.#showPosition(scene, heading, null);
    fill(this.log, this.#lines(log, tables));
    paintSides(this.element, scene.sides);
    this.log.scrollTop = this.log.scrollHeight;
  }

  /** The past has no `phases`. */
  #showPosition(scene, heading, phases) {
    const { seen } = this.link;
    const held = () => hands(scene.state);
    const turn = (withHands) => [
      withHands && held(),
      phases && [h("h3", {}, t("Sequence of play")), sequences(phases)],
      h("h3", {}, t("Tracks")),
      tracks(scene),
    ];
    const find = (hex) => {
      this.panes.shrink();
      this.map.reveal([hex]);
      this.map.inspect(hex);
      this.map.point(hex);
    };
    const side = seen.viewer && sideBadge(seen.viewer, nameOf(seen, seen.viewer));
    const who = side ? t("seen by {side}", { side }) : seen.apart && t("watching");
    this.element.classList.toggle("bare", !scene.map);
    if (scene.map) this.map.show(scene);
    fill(
      this.banner,
      h("strong", {}, heading),
      h("span.spring"),
      who && h("span.soft", {}, who),
      phases && button(t("History"), () => this.#lookBack(), { title: t("Step through the game (,)") }),
    );
    fill(this.aside, turn(true));
    fill(this.pane.Turn, turn(false));
    fill(this.pane.Hand, held());
    fill(this.pane.Units, forces(scene, find));
    this.panes.offer("Hand", held().length > 0);
  }

  /** The names of whatever is on the map point at it. */
  #lines(log, tables) {
    const placed = (line) => ({ ...line, places: line.named?.filter(({ unit, hex }) => this.map.hexOf(unit ?? hex)) });
    return logLines(log.map(placed), tables);
  }

  #showLog({ log, logIsCut, tables }) {
    const since = log.findIndex(({ tone }) => tone === "since");
    const first = Math.max(0, Math.min(log.length - MOST_LINES, since < 0 ? log.length : since));
    const shown = this.#wholeLog ? log : log.slice(first);
    const showAll = () => {
      this.#wholeLog = true;
      this.link.look();
    };
    fill(
      this.log,
      (logIsCut || shown.length < log.length) && h("li", {}, button(t("Show the whole log"), showAll)),
      this.#lines(log.at(-1)?.tone === "since" ? shown.slice(0, -1) : shown, tables),
    );
  }

  #settings(seen) {
    const setOwnDice = (on) => {
      remember(`game ${this.game}`, (this.wishes = { own_dice: on }));
      this.link.move({ do: "on" });
    };
    return gameSettings(seen, {
      move: (move) => this.move(move),
      file: this.game,
      lobby: this.#lobby,
      ownDice: this.wishes.own_dice,
      setOwnDice,
      playApart: () => this.#playApart(),
    });
  }

  /** For a player who has been away. */
  #news(seen) {
    if (!this.#wasAway || seen.busy || seen.barrier || seen.log.at(-1)?.tone === "since") return null;
    const read = () => {
      this.panes.show("Log", true);
      // After the log has answered its new size by going to its end.
      const scroll = () => this.log.querySelector("[data-tone=since]")?.scrollIntoView();
      requestAnimationFrame(() => requestAnimationFrame(scroll));
    };
    const enemies = seen.scene.units.filter((unit) => hasValues(unit) && unit.side && unit.side !== seen.viewer);
    const doers = seen.log
      .slice(seen.log.findIndex(({ tone }) => tone === "since"))
      .filter(({ tone, depth }) => !depth && ["deed", "move"].includes(tone))
      .map(({ named }) => named?.find(({ unit }) => unit)?.unit);
    const count = enemies.filter(({ id }) => doers.includes(id)).length;
    const acted = count > 0 && h("b", {}, tn("{count} enemy unit acted", "{count} enemy units acted", { count }));
    return h(
      "p.notice.news",
      {},
      h("span", {}, h("small", {}, t("Since your last move:")), acted),
      button(t("Read"), read),
      button(t("Step through it"), () => this.#lookBack(seen.since)),
    );
  }

  /** They are worked out only for a player who asks. */
  #optionOdds() {
    const list = h("div", {}, h("p.soft", {}, t("Working out the odds…")));
    const told = ({ title, odds }) => h("div.order", {}, h("b", {}, title), oddsList(odds));
    const show = ({ options }) => {
      fill(list, options.length ? options.map(told) : h("p.soft", {}, t("No option leads straight to the dice.")));
      list.parentNode.scrollIntoView({ block: "nearest" });
    };
    const request = () => ({ ...this.context(), do: "option_odds" });
    const toggled = ({ target }) => {
      if (!target.open) return;
      target.scrollIntoView({ block: "nearest" });
      new Latest().ask("move", request(), show, (faults) => fill(list, faultList(faults)));
    };
    return h("details.small.option-odds", { ontoggle: toggled }, h("summary", {}, t("Odds")), list);
  }

  /** What the player has just moved comes first, unless the question is about something else on the map. */
  #revealFor({ scene, question, orders }, offer) {
    const moved = scene.units.filter(({ id }) => this.#moved.has(id));
    const ids = (isOwn) => moved.filter(({ side }) => (side === question.side) === isOwn).map(({ id }) => id);
    const offered = offer?.place ? (offer.words ?? []) : [];
    const about = orders ? question.named : [];
    if (offer?.place === "unit" && !about.length) this.map.frame([ids(true), offered], ids(false));
    else this.map.frame([offered, about], [...ids(true), ...ids(false)]);
  }

  #showDock(seen) {
    const { question } = seen;
    const move = (made) => this.#answer(made);
    const [answer, point] = [(text) => move({ do: "answer", text }), (word) => this.map.point(word)];
    const asked = (this.#question =
      question && !seen.barrier ? new Question(question, answer, point, null, true) : null);
    if (asked && seen.orders) {
      const odds = !question.safeAnswer && this.#optionOdds();
      asked.element.append(h("div.extras", {}, odds, standingOffers(seen.mayStand, move)));
    }
    const redraw = () => this.#showDock(seen);
    const card = asked?.element ?? cardFor(seen, { link: this.link, redraw, lobby: this.#lobby });
    const notices = [...seen.notes, seen.stale && t("The game had moved on, so that was not done.")].filter(Boolean);
    fill(
      this.dock,
      notices.map((note) => h("p.notice", {}, note)),
      this.edited,
      this.#news(seen),
      faultList([...seen.faults, ...seen.scene.faults]),
      this.orders.element,
      card,
      fill(this.problem),
      this.game && seen.apart && this.invitations.element,
    );
    this.dock.scrollTop = 0;
    const points = seen.orders?.points ?? [];
    fill(this.strip, inForce(seen.standing, move), points.length > 0 && h("p.points", {}, points.join(" · ")));
    this.#offer();
    this.orders.begin(seen, asked);
    if (!seen.busy) makeRoom(this.element, this.dock, this.log, Boolean(asked));
    if (asked) this.#revealFor(seen, asked.offer);
    else this.map.reveal();
    if (card && !document.activeElement.matches("input[type=text]")) focusOn(card);
  }
}
