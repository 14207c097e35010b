// What has happened, line by line.

import { button, cites, h } from "./dom.js";

const DEEPEST = 6;

function grid({ keys, columns, rows }, row, column) {
  const cell = (heading) => (text, place) =>
    h("td", { class: heading === row && columns[place] === column && "read" }, text);
  return h(
    "div.scrolling",
    {},
    h(
      "table.grid",
      {},
      h(
        "tr",
        {},
        h("th", {}, keys),
        columns.map((each) => h("th", { class: each === column && "on" }, each)),
      ),
      rows.map(([heading, ...cells]) =>
        h("tr", {}, h("th", { class: heading === row && "on" }, heading), cells.map(cell(heading))),
      ),
    ),
  );
}

/** A list that keeps its last line in sight as the panels around it grow. */
export function logList(label, ...lines) {
  const list = h("ol.log", { tabindex: 0, "aria-label": label }, lines);
  new ResizeObserver(() => (list.scrollTop = list.scrollHeight)).observe(list);
  return list;
}

/** With `goBack`, each answer has a button that returns to its question. The latest table that was read is open. */
export function logLines(lines, tables = {}, goBack = null) {
  const latest = lines.findLast((line) => line.cell && line.part === lines.at(-1).part);
  return lines.map((line) => {
    const words = [line.text, " ", cites(line.cites)];
    const table = line.cell && tables[line.cell[0]];
    const draw = ({ target }) => target.children.length === 1 && target.append(grid(table, ...line.cell.slice(1)));
    const back =
      goBack &&
      "back" in line &&
      button("↶", () => goBack(line.back), {
        class: "quiet back",
        title: "Go back to here",
        "aria-label": `Go back to before: ${line.text}`,
      });
    return h(
      "li",
      { class: line.tone, style: `--depth: ${Math.min(DEEPEST, Math.max(0, line.depth))}` },
      table
        ? h(
            "details",
            { open: line === latest, ontoggle: draw },
            h("summary", {}, words),
            line === latest && grid(table, ...line.cell.slice(1)),
          )
        : h("span", {}, words),
      back,
    );
  });
}
