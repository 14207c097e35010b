// A grid of cells to type in, which takes a block that is pasted from a spreadsheet.

import { fill, h, textInput } from "./dom.js";

const BATCH = 60; // rows that are made at a time
const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/y;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The rows of what a spreadsheet puts on the clipboard. */
function pasted(clipboard) {
  const [text, rows] = [clipboard.replace(/\r\n?/g, "\n").replace(/\n$/, ""), [[]]];
  CELL.lastIndex = 0;
  for (;;) {
    const [, quoted, plain, end] = CELL.exec(text);
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (!end) return rows;
    if (end === "\n") rows.push([]);
  }
}

export class CellGrid {
  #body = h("tbody");
  #model = null;

  constructor() {
    this.element = h("div.cells", { onscroll: () => this.#isNearEnd() && this.#grow(this.#body.rows.length + BATCH) });
  }

  /**
   * `model` has `headings`, a count of `rows`, `stub(row)`, `type(row, column, text)` and `paste(row, column, rows)`.
   * Its `cell(row, column)` gives null, or the `text`, `placeholder`, `label`, `isChanged`, `isKey` and `choices` of a cell.
   */
  show(model) {
    const { scrollTop, scrollLeft } = this.element;
    const [focus, made] = [this.#placeOf(document.activeElement), this.#body.rows.length];
    this.#model = model;
    this.lists = new Map();
    const head = h(
      "tr",
      {},
      h("td"),
      model.headings.map((heading) => h("th", { scope: "col" }, heading)),
    );
    fill(this.element, h("table", {}, h("thead", {}, head), fill(this.#body)));
    this.#grow(Math.max(made, BATCH));
    Object.assign(this.element, { scrollTop, scrollLeft });
    if (focus) this.#inputAt(...focus)?.focus({ preventScroll: true });
  }

  #isNearEnd() {
    return this.element.scrollTop + 2 * this.element.clientHeight > this.element.scrollHeight;
  }

  #grow(count) {
    const model = this.#model;
    for (let row = this.#body.rows.length; row < Math.min(count, model.rows); row++) {
      const cells = model.headings.map((_, column) => h("td", {}, this.#input(row, column)));
      this.#body.append(h("tr", {}, h("th", { scope: "row" }, model.stub(row)), cells));
    }
  }

  #listOf(choices) {
    if (!choices?.length) return null;
    if (!this.lists.has(choices)) {
      this.lists.set(choices, `choices-${this.lists.size}`);
      this.element.append(
        h(
          "datalist",
          { id: this.lists.get(choices) },
          choices.map((value) => h("option", { value })),
        ),
      );
    }
    return this.lists.get(choices);
  }

  #input(row, column) {
    const model = this.#model;
    const cell = model.cell(row, column);
    if (!cell) return null;
    const type = (text) => {
      model.type(row, column, text);
      input.classList.toggle("changed", model.cell(row, column).isChanged);
    };
    const onpaste = (event) => {
      const rows = pasted(event.clipboardData.getData("text/plain"));
      if (rows.flat().length < 2) return;
      event.preventDefault();
      model.paste(row, column, rows);
    };
    const input = textInput(cell.text, type, {
      class: [cell.isChanged && "changed", cell.isKey && "heading"].filter(Boolean).join(" "),
      size: Math.min(cell.isKey ? 48 : 24, Math.max(4, (cell.text || cell.placeholder || "").length + 1)),
      placeholder: cell.placeholder,
      list: this.#listOf(cell.choices),
      "aria-label": cell.label,
      onpaste,
      onfocus: () => input.select(),
      onkeydown: (event) => this.#move(event, row, column),
    });
    return input;
  }

  #move(event, row, column) {
    const [down, across] = MOVES[event.key] ?? [];
    const { selectionStart, selectionEnd, value } = event.target;
    const isWithin = across < 0 ? selectionStart > 0 : across > 0 && selectionEnd < value.length;
    if (down === undefined || isWithin || event.isComposing || event.shiftKey || event.altKey) return;
    event.preventDefault();
    this.#grow(row + 2);
    this.#inputAt(row + down, column + across)?.focus();
  }

  #inputAt(row, column) {
    return this.#body.rows[row]?.cells[column + 1]?.querySelector("input");
  }

  #placeOf(input) {
    const cell = this.#body.contains(input) && input.closest("td");
    return cell && [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  }
}
