// What has happened, line by line.

import { button, cites, h } from "./dom.js";
import { t } from "./words.js";

const DEEPEST = 6;

function centreOn(cell, box) {
  if (!cell) return;
  const [inner, outer] = [cell, box].map((each) => each.getBoundingClientRect());
  const covered = cell.parentNode.firstChild.offsetWidth; // by the row's heading, which stays where it is
  box.scrollBy(
    (inner.left + inner.right - outer.left - covered - outer.right) / 2,
    (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
  );
}

export function grid({ keys, columns, rows, columnIds, rowIds }, [, rowId, columnId]) {
  const [row, column] = [rowIds.indexOf(rowId), columnIds.indexOf(columnId)];
  const cell = (down) => (text, across) => h("td", { class: down === row && across === column && "read" }, text);
  const box = h(
    "div.scrolling",
    {},
    h(
      "table.grid",
      {},
      h(
        "tr",
        {},
        h("th", {}, keys),
        columns.map((each, across) => h("th", { class: across === column && "on" }, each)),
      ),
      rows.map(([heading, ...cells], down) =>
        h("tr", {}, h("th", { class: down === row && "on" }, heading), cells.map(cell(down))),
      ),
    ),
  );
  requestAnimationFrame(() => centreOn(box.querySelector(".read"), box));
  return box;
}

/** A list that keeps its last line in sight as the panels around it grow. */
export function logList(label, ...lines) {
  const list = h("ol.log", { tabindex: 0, "aria-label": label }, lines);
  new ResizeObserver(() => (list.scrollTop = list.scrollHeight)).observe(list);
  return list;
}

/** A line opens to its working, and to the table that it reads. They are drawn only when it does. */
function opening(line, tables, isOpen) {
  const words = [line.text, " ", cites(line.cites)];
  const table = line.cell && tables[line.cell[0]];
  if (!table && !line.working) return h("span", {}, words);
  const note = (each) => h("li", {}, opening(each, tables, true));
  const inside = () =>
    h("div", {}, table && grid(table, line.cell), line.working && h("ul", {}, line.working.map(note)));
  const draw = ({ target }) => target.children.length === 1 && target.append(inside());
  return h("details", { open: isOpen, ontoggle: draw }, h("summary", {}, words), isOpen && inside());
}

/** With `goBack` it is a walk: each answer has a button that returns to its question, and the latest table is open. */
export function logLines(lines, tables, goBack = null) {
  const latest = goBack && lines.findLast((line) => line.cell && line.part === lines.at(-1).part);
  return lines.map((line) => {
    const back =
      goBack &&
      "back" in line &&
      button("↶", () => goBack(line.back), {
        class: "quiet back",
        title: t("Correct this answer"),
        "aria-label": t("Go back to before: {line}", { line: line.text }),
      });
    const style = `--depth: ${Math.min(DEEPEST, Math.max(0, line.depth))}`;
    return h("li", { "data-tone": line.tone, style }, opening(line, tables, line === latest), back);
  });
}
