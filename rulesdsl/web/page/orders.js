// Orders given on the map. Click a unit for its reach, a hex for the path and an enemy for the attacks; then confirm.

import { Patient, ask, faultsOf } from "./api.js";
import { stacked } from "./counters.js";
import { button, faultList, fill, h } from "./dom.js";
import { hexName, unitCard } from "./map.js";
import { attackCard, moveTitle, reachKey, reasons, routeCard } from "./order_cards.js";
import { series, t } from "./words.js";

const DWELL = 150; // milliseconds that the pointer rests on a unit, before its reach is asked for
const READING = 400; // and that a path has been shown, before a second click on its hex takes it

export class Orders {
  element = h("section.orders", { hidden: true, "aria-label": t("Orders"), "aria-live": "polite" });
  #seen = null; // while the viewer has a choice to make
  #question = null;
  #unit = null; // whose reach is drawn
  #isPicked = false; // by the player, and not only because the question is about it
  #via = [];
  #reach = null;
  #shown = null; // the route that a second click takes, and when it came
  #isAiming = false;
  #hovered = null;
  #dwelling = 0;
  #turn = 0; // a reply to an earlier click is dropped
  #reaches = new Map();
  #intended = new Map(); // by unit, the move that is offered when it comes to act
  #glimpsing = new Patient();

  /** `context()` goes with every request, and `move(move)` is made in the game. */
  constructor(map, context, move) {
    Object.assign(this, { map, context, move });
  }

  /** Changes whenever the dock shows something else. */
  get screen() {
    return this.#turn;
  }

  /** For a new question, or with none for no orders at all. */
  begin(seen, question) {
    this.#seen = question && seen.orders && seen.scene.map ? seen : null;
    this.#question = question;
    this.#reaches.clear();
    this.map.orders = this.#seen && this;
    this.#rest();
    const halted = this.#seen?.orders.halted;
    if (halted) this.#offerTheRest(halted);
    else if (this.#seen) this.#offerTheIntended();
  }

  /** Puts away whatever the player has clicked. */
  cancel() {
    if (this.#seen) this.#rest();
  }

  /** Gives whether it has dealt with the click. `id` is that of the counter under the pointer. */
  click(hex, id, isWaypoint) {
    const { own } = this.#seen.orders;
    const { kind } = this.#seen.question;
    const here = this.#unitsIn(hex);
    const friends = here.filter((unit) => own.includes(unit.id));
    const enemies = here.filter((unit) => unit.side && unit.side !== this.#seen.question.side);
    const isOffered = (unit) => this.map.takes("unit", unit.id);
    const reaches = Boolean(this.#reach?.destinations[hex]);
    if (kind === "selection" && (this.map.takes("hex", hex) || here.some(isOffered))) return false;
    if (isWaypoint && reaches) this.#passThrough(hex);
    else if (this.#shown?.hex === hex) this.#confirm();
    else if (enemies.length && !(reaches && !id)) this.#aim(hex, enemies);
    else if (this.map.takes("hex", hex) && !this.#isPicked && !this.#via.length) return false;
    else if (friends.length && (id || !reaches)) this.#pickAmong(friends, id, reaches && hex);
    else if (reaches || (this.#isPicked && this.#hasReach)) this.#plot(hex);
    else {
      if (!this.element.hidden) this.#rest();
      return false;
    }
    this.map.inspect(null);
    return true;
  }

  hover(hex, id) {
    if (`${hex} ${id}` === this.#hovered) return;
    this.#hovered = `${hex} ${id}`;
    clearTimeout(this.#dwelling);
    this.#glimpsing.cancel();
    if (this.#shown || this.#isAiming) return;
    this.#draw();
    const destination = this.#reach?.destinations[hex];
    if (destination) this.#trace(this.#unit, destination);
    this.map.tip(destination && [destination.preparation, ...destination.costs].filter(Boolean).join(" · "));
    if (this.#isPicked || id === this.#unit || !this.#seen.orders.own.includes(id)) return;
    const glimpse = ({ destinations }) => Object.keys(destinations).length && this.map.reach.show(destinations, true);
    const request = { ...this.context(), do: "reach", unit: id };
    this.#dwelling = setTimeout(() => this.#glimpsing.ask("move", request, glimpse, () => {}), DWELL);
  }

  // What is known

  #unitOf(id) {
    return this.#seen.scene.units.find((unit) => unit.id === id);
  }

  /** From the top of the stack down, with those that the question offers first. */
  #unitsIn(hex) {
    const stack = stacked(this.#seen.scene.units.filter((unit) => unit.counter && unit.hex === hex)).reverse();
    return stack.sort((one, other) => this.map.takes("unit", other.id) - this.map.takes("unit", one.id));
  }

  #stackOf(id) {
    const { hex } = this.#unitOf(id);
    return hex ? this.#unitsIn(hex).filter((unit) => this.#seen.orders.own.includes(unit.id)) : [];
  }

  get #hasReach() {
    return !this.#reach || Object.keys(this.#reach.destinations).length > 0;
  }

  #optionFor(id) {
    return this.map.takes("unit", id) && this.#seen.question.options.find(({ word }) => word === id);
  }

  #ask(query) {
    return ask("move", { ...this.context(), ...query });
  }

  #reachOf(unit, via) {
    const key = JSON.stringify([unit, via]);
    if (!this.#reaches.has(key)) this.#reaches.set(key, this.#ask({ do: "reach", unit, via }));
    return this.#reaches.get(key);
  }

  /** Runs `work`, which is given a way to wait for a reply. That never comes if the player has clicked on. */
  async #step(work) {
    const turn = this.#interrupt();
    const awaited = async (request) => {
      const reply = await request;
      return turn === this.#turn ? reply : new Promise(() => {});
    };
    try {
      await work(awaited);
    } catch (error) {
      this.#reaches.clear();
      if (turn === this.#turn) this.element.append(...faultList(faultsOf(error)));
    }
  }

  #interrupt() {
    clearTimeout(this.#dwelling);
    this.#glimpsing.cancel();
    this.map.tip(null);
    this.#shown = null;
    this.#isAiming = false;
    return ++this.#turn;
  }

  // What is shown

  #draw() {
    this.map.reach?.show(this.#isAiming ? {} : this.#reach?.destinations);
    this.map.reach?.trace(null, null);
    this.map.select(this.#isPicked ? this.#unit : null);
  }

  #trace(id, destination) {
    this.map.reach.trace(this.#unitOf(id).hex, destination, this.#via);
  }

  /** If it `covers` the question, that is out of sight until this is closed. */
  #card(heading, covers, ...rest) {
    const close = button("✕", () => this.cancel(), { class: "quiet", "aria-label": t("Close") });
    fill(this.element, h("header", {}, h("h2", {}, heading), close), rest);
    this.element.hidden = false;
    this.element.classList.toggle("covers", covers);
    this.element.parentNode?.scrollTo(0, 0);
  }

  #details(units) {
    const cards = units.map((unit) => unitCard(unit, this.#seen.scene.names));
    const more = button(t("Show the hex"), () => this.map.inspect(units[0].hex), { class: "quiet" });
    return h("details.small.about", {}, h("summary", {}, t("Details")), cards, units[0].hex && more);
  }

  /** With nothing clicked, the reach is that of the unit which is acting. */
  #rest() {
    const { orders, question } = this.#seen ?? {};
    [this.#unit, this.#isPicked, this.#via, this.#reach] = [orders?.acting[0] ?? null, false, [], null];
    this.element.hidden = true;
    fill(this.element);
    this.#step(async (awaited) => {
      this.#draw();
      if (!this.#unit || question.kind !== "decision") return;
      this.#reach = await awaited(this.#reachOf(this.#unit, []));
      this.map.reach.show(this.#reach.destinations);
    });
  }

  #offerTheRest(route) {
    const { name } = this.#unitOf(route.unit);
    const title = t("Go on to {hex}", { hex: hexName(route.destination.hex, this.map.names) });
    const point = () => this.#trace(route.unit, route.destination);
    const go = () => this.move({ do: "go_on" });
    this.#card(t("The move of {unit} has halted", { unit: name }), false, routeCard(route, title, { go, point }));
    point();
  }

  /** It is shown and not made, since much may have happened meanwhile. */
  #offerTheIntended() {
    const intended = this.#intended.get(this.#unit);
    if (!intended || this.#seen.question.place === "unit") return;
    this.#intended.delete(this.#unit);
    if (intended.heading !== this.#seen.heading || intended.from !== this.#unitOf(this.#unit).hex) return;
    [this.#isPicked, this.#via] = [true, intended.via];
    this.#plot(intended.target);
  }

  /** For an order that would end the choosing of units: the way to go on with that. `query` is of a move. */
  #chooseMore(id, query) {
    const [unit, option] = [this.#unitOf(id), this.#optionFor(id)];
    const choose = () => {
      if (query) this.#intended.set(id, { ...query, from: unit.hex, heading: this.#seen.heading });
      if (option) this.#question.offer.pick(id);
      else this.#rest();
    };
    const said = [
      h("b", {}, option ? t("Choose {name}, then more units", unit) : t("Choose more units first")),
      option?.cost && h("span.cost", {}, option.cost),
      query && h("span.cost", {}, t("This move is offered again when it acts.")),
    ];
    return h("div.order", {}, h("div.launch", {}, button(said, choose, { class: "go primary" })));
  }

  // Moves

  /** A second click on a stack goes on to its next unit. The unit before may have been meant to `join` it. */
  #pickAmong(friends, id, join) {
    const at = friends.findIndex((unit) => unit.id === this.#unit);
    const pointed = friends.find((unit) => unit.id === id) ?? friends[0];
    if (at < 0 || !this.#isPicked) this.#pick(pointed.id, [], join && { unit: this.#unit, via: this.#via, hex: join });
    else if (friends.length > 1)
      this.#pick(pointed.id === this.#unit ? friends[(at + 1) % friends.length].id : pointed.id);
    else this.#rest();
  }

  #passThrough(hex) {
    this.#pick(this.#unit, [...this.#via, hex]);
  }

  #pick(id, via = [], joining = null) {
    [this.#unit, this.#isPicked, this.#via, this.#reach] = [id, true, via, null];
    const [unit, stack, option] = [this.#unitOf(id), this.#stackOf(id), this.#optionFor(id)];
    const [hint, joins] = [h("p.soft", {}, t("Finding where it can go…")), h("div")];
    const other = (each) =>
      button(each.name, () => this.#pick(each.id), { class: "chip", "aria-pressed": String(each.id === id) });
    const choose = [h("b", {}, t("Choose {name}", unit)), option?.cost && h("span.cost", {}, option.cost)];
    this.#card(
      via.length ? t("{unit}, by way of {hexes}", { unit: unit.name, hexes: series(via) }) : unit.name,
      false,
      stack.length > 1 && h("div.chips", {}, stack.map(other)),
      hint,
      joins,
      via.length > 0 && button(t("Clear the waypoints"), () => this.#pick(id)),
      option && !via.length && button(choose, () => this.#question.offer.pick(id), { class: "go" }),
      this.#details([unit]),
    );
    this.#step(async (awaited) => {
      this.#draw();
      const reach = (this.#reach = await awaited(this.#reachOf(id, via)));
      this.map.reach.show(reach.destinations);
      const cutShort = !reach.isComplete && ` ${t("The search was cut short, so there may be more.")}`;
      fill(hint, this.#hasReach ? t("Pick a hex to move to, or an enemy to attack.") : reach.whyNot, cutShort);
      hint.after(reachKey(reach));
      if (this.#hasReach && unit.hex && !via.length) this.map.reveal([unit.hex, ...this.map.grid.neighbours(unit.hex)]);
      if (via.length) this.#trace(id, reach.destinations[via.at(-1)]);
      if (!joining) return;
      const query = { unit: joining.unit, target: joining.hex, via: joining.via };
      const route = await awaited(this.#ask({ do: "route", ...query }));
      if (route.destination) fill(joins, this.#routeCard(route, query, false));
    });
  }

  #routeCard(route, query, isFirst) {
    const names = [route.unit, ...route.companions].map((id) => this.#unitOf(id).name);
    return routeCard(route, moveTitle(names, hexName(query.target, this.map.names)), {
      go: (stops) => this.move({ do: "go", ...query, stops }),
      point: () => this.#trace(route.unit, route.destination),
      isFirst,
    });
  }

  /** The rest of the stack is offered too, so that a unit lower down takes no more clicks. */
  #plot(hex) {
    const [unit, via] = [this.#unit, this.#via];
    const others = this.#stackOf(unit)
      .map(({ id }) => id)
      .filter((id) => id !== unit);
    const queries = [
      { unit },
      others.length > 0 && { unit, companions: others },
      ...others.map((id) => ({ unit: id })),
    ];
    const [routes, tools] = [h("div", {}, h("p.soft", {}, t("Finding the way…"))), h("div.actions")];
    this.#card(hexName(hex, this.map.names), true, routes, tools);
    this.#step(async (awaited) => {
      this.#reach = await awaited(this.#reachOf(unit, via));
      this.#draw();
      const offered = new Set();
      for (const each of queries.filter(Boolean)) {
        const query = { ...each, target: hex, via };
        const route = await awaited(this.#ask({ do: "route", ...query }));
        const isFirst = each === queries[0];
        if (isFirst) fill(routes, route.whyNot && h("p", {}, route.whyNot));
        const party = route.destination && [route.unit, ...route.companions].sort().join(" ");
        if (!party || offered.has(party)) continue;
        offered.add(party);
        if (isFirst && route.forgoes) routes.append(this.#chooseMore(unit, query));
        routes.append(this.#routeCard(route, query, isFirst && !route.forgoes));
        if (!isFirst) continue;
        this.#trace(unit, route.destination);
        this.#shown = { hex, query: route.forgoes ? null : query, since: performance.now() };
        fill(
          tools,
          button(t("Make this hex a waypoint"), () => this.#passThrough(hex), {
            title: t("Or click a hex with Shift held"),
          }),
        );
      }
      if (!offered.size) tools.append(button(t("Show the hex"), () => this.map.inspect(hex), { class: "quiet" }));
    });
  }

  #confirm() {
    const { query, since } = this.#shown;
    if (query && performance.now() - since > READING) this.move({ do: "go", ...query });
  }

  // Attacks

  /** The question is itself about this enemy, so its own options are the attacks. */
  #showOptions(hex) {
    this.#rest();
    this.map.reach.aim([], hex);
    const odds = this.#question.element.querySelector(".option-odds");
    if (odds) odds.open = true;
  }

  #aim(hex, enemies) {
    const list = h("div", {}, h("p.soft", {}, t("Finding the attacks…")));
    const offered = this.map.takes("hex", hex)
      ? [hex]
      : enemies.map(({ id }) => id).filter((id) => this.#optionFor(id));
    const entering = this.#reach?.destinations[hex];
    const choose = (word) => {
      const name = word === hex ? hexName(hex, this.map.names) : this.#unitOf(word).name;
      return button(t("Choose {name}", { name }), () => this.#question.offer.pick(word));
    };
    this.#card(series(enemies.map(({ name }) => name)), true, list, this.#details(enemies));
    this.#step(async (awaited) => {
      this.#isAiming = true;
      this.#draw();
      this.map.reach.aim([], hex);
      const { attacks, whyNot, isComplete, isInQuestion } = await awaited(this.#ask({ do: "attacks", target: hex }));
      if (isInQuestion && !attacks.length && !offered.length) return this.#showOptions(hex);
      this.element.classList.toggle("covers", attacks.length > 0);
      if (!attacks.length && offered.length === 1 && !entering) return this.#question.offer.pick(offered[0]);
      const card = (attack, number) => {
        const point = () =>
          this.map.reach.aim(
            attack.units.map((id) => this.#unitOf(id).hex),
            hex,
          );
        const launch = () => this.move({ do: "attack", target: hex, number });
        return { ...attackCard(attack, { launch, point }), number, point, isOwn: attack.units.includes(this.#unit) };
      };
      const cards = attacks.map(card).sort((one, other) => other.isOwn - one.isOwn);
      const forgoing = cards.map(({ number }) => attacks[number]).find(({ forgoes, units }) => forgoes && units.length);
      fill(
        list,
        forgoing && this.#chooseMore(forgoing.units[0]),
        cards.map(({ element }) => element),
        !attacks.length && !offered.length && h("p", {}, t("No attack can be made on it now.")),
        reasons(whyNot, !attacks.length && !offered.length),
        !isComplete && h("p.soft", {}, t("The search was cut short, so there may be more.")),
        h(
          "div.actions",
          {},
          !attacks.length && offered.map(choose),
          entering && button(moveTitle([this.#unitOf(this.#unit).name], hex), () => this.#plot(hex)),
        ),
      );
      cards[0]?.point();
      for (const { number, showOdds } of cards) showOdds(await awaited(this.#ask({ do: "odds", target: hex, number })));
    });
  }
}
