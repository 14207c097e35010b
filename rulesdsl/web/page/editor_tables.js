// The editor's two grids: the counters' values, and the charts.

import { CellGrid } from "./cell_grid.js";
import { button, cites, fill, h, textInput } from "./dom.js";
import { factOf } from "./editor_draft.js";
import { folded, series, t, tn } from "./words.js";

const RESULT = "result"; // the heading in the files, for which a chart's title is shown
const SPARE = 1; // rows and columns beyond a chart, for more bands

const letters = (column) =>
  (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

export class Values {
  #grid = new CellGrid();
  #note = h("p.soft", { role: "status" });
  #words = "";

  /** `editor` has the `sheet`, the `draft` and its `counters`. */
  constructor(editor) {
    this.editor = editor;
    const search = textInput("", (words) => ((this.#words = words), this.show()), {
      type: "search",
      placeholder: t("Find a counter"),
      "aria-label": t("Find a counter"),
    });
    this.element = h("div.tabled", {}, search, this.#note, this.#grid.element);
  }

  show(note = t("Type, or paste from a spreadsheet. An empty cell shows in grey the value that the rules give.")) {
    const { sheet, draft, counters } = this.editor;
    const rows = counters.matching(this.#words);
    const fields = new Map(Object.values(sheet.columns).flatMap((each) => each.map((field) => [field.name, field])));
    const columns = [{ title: t("Name") }, ...fields.values()];
    const fieldOf = ({ kind }, { name }) => sheet.columns[kind].find((field) => field.name === name);
    const factAt = (counter, column) => {
      if (!counter || !column) return null;
      return column.name
        ? fieldOf(counter, column) && factOf("field", counter.id, column.name)
        : factOf("name", counter.id);
    };
    const cell = (row, at) => {
      const [counter, column] = [rows[row], columns[at]];
      const fact = factAt(counter, column);
      const label = series([counter.id, column.title]);
      const { choices, start: placeholder } = fieldOf(counter, column) ?? {};
      return fact && { text: draft.get(fact), isChanged: draft.changes.has(fact), label, choices, placeholder };
    };
    const type = (row, at, text) => {
      draft.set(factAt(rows[row], columns[at]), text);
      draft.commit(factAt(rows[row], columns[at]));
    };
    const paste = (row, at, block) => {
      const inPlace = block.flatMap((texts, down) =>
        texts.map((text, across) => [rows[row + down], columns[at + across], text]),
      );
      const cells = (this.#byHeadings(block, columns) ?? inPlace).map(([counter, column, text]) => [
        factAt(counter, column),
        text,
      ]);
      for (const [fact, text] of cells) if (fact) draft.set(fact, text);
      draft.commit();
      const count = cells.filter(([fact, text]) => text && !fact).length;
      const lost = tn(
        "{count} pasted cell had no counter or column to go in.",
        "{count} pasted cells had no counter or column to go in.",
        { count },
      );
      this.show(count ? lost : undefined);
    };
    const stub = (row) => [counters.chit(rows[row]), rows[row].id];
    fill(this.#note, note);
    this.#grid.show({ headings: columns.map(({ title }) => title), rows: rows.length, stub, cell, type, paste });
  }

  /** If the block has a header with `id` or `name`, its cells go by that, in whatever order they are. */
  #byHeadings([header, ...lines], columns) {
    const { sheet, counters } = this.editor;
    const headings = header.map(folded);
    const key = headings.includes("id")
      ? headings.indexOf("id")
      : headings.findIndex((it) => ["name", folded(t("Name"))].includes(it));
    if (key < 0) return null;
    const columnOf = (heading) =>
      columns.find(({ name = "name", title }) => [name, title].map(folded).includes(heading));
    const named = Map.groupBy(sheet.counters, (counter) =>
      folded(headings[key] === "id" ? counter.id : counters.nameOf(counter)),
    );
    return lines.flatMap((texts) => {
      const found = named.get(folded(texts[key] ?? ""));
      const counter = found?.length === 1 ? found[0] : null;
      return texts.map((text, at) => [counter, columnOf(headings[at]), text]).filter((_, at) => at !== key);
    });
  }
}

export class Charts {
  #grid = new CellGrid();
  #tabs = h("div.chips");
  #title = h("h2");
  #note = h("p.soft");
  #name = "";

  constructor(editor) {
    this.editor = editor;
    this.element = h("div.tabled", {}, this.#tabs, this.#title, this.#note, this.#grid.element);
  }

  show() {
    const { sheet, draft } = this.editor;
    const chart = sheet.charts.find(({ name }) => name === this.#name) ?? sheet.charts[0];
    const fact = factOf("chart", chart.name);
    const tab = (each) =>
      button(each.title, () => ((this.#name = each.name), this.show()), { "aria-pressed": String(each === chart) });
    const saved = JSON.parse(sheet.facts[fact]);
    let rows = JSON.parse(draft.get(fact));
    const put = (row, column, text) => {
      while (rows.length <= row) rows.push([]);
      while (rows[row].length < column) rows[row].push("");
      rows[row][column] = text;
    };
    const cell = (row, column) => {
      const [text, isKey] = [rows[row]?.[column] ?? "", row === 0 || column === 0];
      const isChanged = text !== (saved[row]?.[column] ?? "");
      const shown = row === 0 && column > 0 && text === RESULT ? chart.title : text;
      return {
        text: shown,
        isKey,
        isChanged,
        label: `${letters(column)}${row + 1}`,
        choices: isKey ? null : chart.choices,
      };
    };
    const width = Math.max(0, ...rows.map((row) => row.length)) + SPARE;
    const height = rows.length + SPARE;
    const type = (row, column, text) => {
      put(row, column, text);
      draft.set(fact, JSON.stringify(rows));
      draft.commit(`${fact} ${row} ${column}`);
      if (row === height - 1 || column === width - 1) this.#regrow();
    };
    const paste = (row, column, block) => {
      if (row + column === 0) rows = [];
      block.forEach((texts, down) => texts.forEach((text, across) => put(row + down, column + across, text)));
      draft.set(fact, JSON.stringify(rows));
      draft.commit();
      this.show();
    };
    const headings = Array.from({ length: width }, (_, column) => letters(column));
    fill(this.#tabs, sheet.charts.map(tab));
    fill(this.#title, chart.title, " ", cites(chart.cites));
    fill(
      this.#note,
      t("Each cell: {values}. One left empty is asked for in play. Paste a whole chart into A1.", {
        values: chart.hint,
      }),
      chart.takesProhibited && [" ", t("Write P for prohibited. It is kept as “none” or “-”, which is not 0.")],
    );
    this.#grid.show({ headings, rows: height, stub: (row) => row + 1, cell, type, paste });
  }

  /** A spare row or column has been used, so there is another. Typing goes on where it was. */
  #regrow() {
    this.show();
    const input = document.activeElement;
    input.setSelectionRange?.(input.value.length, input.value.length);
  }
}
