// The Edit tool: a scenario's map and counters, and the rulebook's charts, changed in a draft and then saved.

import { Latest, ask, backdropOf, faultsOf, link } from "./api.js";
import { button, faultList, fill, h, select } from "./dom.js";
import { Brushes } from "./editor_brushes.js";
import { DraftCounters, Tray } from "./editor_counters.js";
import { Draft, wordsOf } from "./editor_draft.js";
import { EditedMap } from "./editor_map.js";
import { Charts, Values } from "./editor_tables.js";
import { series, t, tn } from "./words.js";

const MOST_NAMED = 6;

export class EditTool {
  hasWritten = false;
  #loading = new Latest();
  #stop = new AbortController();
  #map = new EditedMap();
  #tabs = h("div.chips");
  #actions = h("div.chips");
  #notices = h("div.notices", { role: "status" });
  #body = h("div.split.play", {}, h("p.waiting", {}, t("Reading the rules…")));
  #told = null; // what came of the last save
  #isRefused = false;
  #pane = null;

  constructor(book, words) {
    this.wanted = words.get("scenario");
    this.panes = [
      { title: t("Terrain"), view: new Brushes(this.#map), has: ({ board }) => board },
      { title: t("Set-up"), view: new Tray(this.#map), has: ({ board, counters }) => board && counters.length },
      { title: t("Values"), view: new Values(this), has: ({ counters }) => counters.length },
      { title: t("Charts"), view: new Charts(this), has: ({ charts }) => charts.length },
    ];
    const bar = h("div.bar", {}, this.#tabs, h("span.spring"), this.#actions);
    this.element = h("div.editor", {}, bar, this.#notices, this.#body);
    Object.assign(this.#map.viewport, {
      brush: (point) => this.#pane.view.stroke(point),
      onhover: (point) => this.#pane.view.hover(point),
      onclick: (point) => this.#pane.view.click?.(point),
    });
    addEventListener("keydown", (event) => this.#shortcut(event), { signal: this.#stop.signal });
    this.reload(book);
  }

  close() {
    this.#loading.cancel();
    this.#stop.abort();
  }

  reload(book) {
    const names = book.scenarios.map(({ name }) => name);
    this.book = book;
    this.scenario ??= [this.wanted, book.firstScenario].find((name) => names.includes(name)) ?? names[0] ?? "";
    if (!this.element.inert) this.#load();
  }

  #load(written = false) {
    const failed = (faults) => {
      if (written) this.draft.rebase(this.sheet.facts, true);
      if (!this.sheet) fill(this.#body);
      fill(this.#tabs, this.#scenarios(), [...this.#tabs.querySelectorAll("button")]);
      fill(this.#notices, faultList(faults));
    };
    const request = { book: this.book.key, scenario: this.scenario };
    return this.#loading.ask("editable", request, (sheet) => this.#take(sheet, written), failed);
  }

  #take(sheet, written) {
    const [picture, picked] = [backdropOf(this.book.key, this.scenario), this.counters?.picked];
    this.sheet = sheet;
    this.draft ??= Object.assign(new Draft(`${sheet.home} ${this.book.key} ${this.scenario}`), {
      onchange: (fact) => this.#changed(fact),
      onsettle: () => this.#settled(),
    });
    this.counters = Object.assign(new DraftCounters(sheet, this.draft, picture), { picked });
    this.draft.rebase(sheet.facts, written);
    if (sheet.board) this.#map.show(sheet, this.draft, this.counters, picture);
    this.#open(this.#pane?.has(sheet) ? this.#pane : this.panes.find(({ has }) => has(sheet)));
  }

  #changed(fact) {
    if (!this.#isRefused) this.#told = null; // faults stay in sight while they are mended
    if (wordsOf(fact)[0] === "field") this.counters.forget();
    if (this.sheet.board) this.#map.touch(fact);
  }

  #scenarios() {
    const options = this.book.scenarios.map(({ name, title }) => [name, title]);
    const menu = select(
      options,
      this.scenario,
      (scenario) => (location.hash = link("edit", this.book.key, { scenario })),
    );
    return options.length > 1 && Object.assign(menu, { ariaLabel: t("Scenario") });
  }

  #open(pane) {
    const isNew = pane !== this.#pane;
    const tab = (each) => button(each.title, () => this.#open(each), { "aria-pressed": String(each === pane) });
    this.#pane = pane;
    fill(this.#tabs, this.#scenarios(), this.panes.filter(({ has }) => has(this.sheet)).map(tab));
    if (!pane) return void fill(this.#body, h("p.waiting", {}, t("There is no map, counter or chart here to edit.")));
    const { view } = pane;
    this.element.classList.toggle("painting", view instanceof Brushes);
    if (isNew)
      fill(
        this.#body,
        view.stroke ? [h("div.panel", {}, view.element), h("div.stage", {}, this.#map.element)] : view.element,
      );
    view.show();
  }

  #settled() {
    const { draft } = this;
    const { clashes } = draft;
    const isSaved = !draft.changes.size;
    if (isSaved && this.#isRefused) this.#told = null;
    const act = (how) => () => this.#act(how);
    fill(
      this.#actions,
      button(
        t("Undo"),
        act(() => draft.undo()),
        { disabled: !draft.canUndo },
      ),
      button(
        t("Redo"),
        act(() => draft.redo()),
        { disabled: !draft.canRedo },
      ),
      button(
        t("Discard"),
        act(() => draft.discard()),
        { disabled: isSaved },
      ),
      button(t("Save"), () => this.#save(), { class: "primary", disabled: isSaved || clashes.length > 0 }),
    );
    const named = series([...new Set(clashes.map((fact) => wordsOf(fact)[1]))].slice(0, MOST_NAMED));
    const clash = tn(
      "{count} thing that you changed has also been changed in the files: {named}.",
      "{count} things that you changed have also been changed in the files, such as {named}.",
      { count: clashes.length, named },
    );
    const theirs = button(
      t("Keep what the files have"),
      act(() => draft.discard(clashes)),
    );
    const mine = button(t("Keep mine"), () => ((this.#told = null), draft.insist(clashes)));
    fill(
      this.#notices,
      clashes.length > 0 ? h("div.notice", {}, clash, h("div.actions", {}, theirs, mine)) : this.#told,
    );
    if (this.#pane?.view instanceof Tray) this.#pane.view.show();
  }

  /** Something that may change what a pane shows. */
  #act(how) {
    how();
    this.#pane?.view.show();
  }

  async #save() {
    const { draft, element } = this;
    if (element.inert || !draft.changes.size) return;
    const changes = [...draft.changes].map(([fact, change]) => ({ fact, ...change }));
    let written = null;
    element.inert = true;
    this.hasWritten = true; // the frame may see the new files before the answer comes
    this.#loading.cancel();
    try {
      written = await ask("save", { book: this.book.key, scenario: this.scenario, changes });
      const said = written.files.length
        ? t("Saved in {files}.", { files: series(written.files) })
        : t("The files had that already.");
      this.#told = [h("p.written", {}, said), faultList(written.warnings)];
    } catch (error) {
      this.#told = [h("p.saved", {}, t("Nothing was saved.")), faultList(faultsOf(error))];
    }
    this.#isRefused = !written;
    if (!written?.files.length) this.hasWritten = false;
    await this.#load(Boolean(written));
    element.inert = false;
  }

  #shortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || !this.draft || this.element.closest("[inert]")) return;
    const key = event.key.toLowerCase();
    if (key === "s") this.#save();
    else if (key === "z" && !event.shiftKey) this.#act(() => this.draft.undo());
    else if (key === "z" || key === "y") this.#act(() => this.draft.redo());
    else return;
    event.preventDefault();
  }
}
