// What has happened, line by line.

import { button, cites, h } from "./dom.js";
import { t } from "./words.js";

const DEEPEST = 6;
const NEWS = ["roll", "move", "change", "result", "said", "refusal"]; // tones

/** Scrolls to a cell, so that no column is left half under the rows' headings, which stay where they are. */
function centreOn(cell, box) {
  if (!cell) return;
  const [heading, ...cells] = [...cell.parentNode.children].map((each) => each.getBoundingClientRect());
  const [inner, outer] = [cell, box].map((each) => each.getBoundingClientRect());
  const first = cells.find(({ left }) => inner.right - left <= outer.right - heading.right) ?? inner;
  const across = first.left - heading.right;
  box.firstChild.style.marginRight = `${Math.max(0, across - (box.scrollWidth - box.clientWidth))}px`;
  box.scrollBy(across, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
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

/** Its text, in which the names of its `places` are marked with what they stand for. */
function withNames({ text, places: named }) {
  const name = ({ start, end, unit, hex }, at) => [
    text.slice(named[at - 1]?.end ?? 0, start),
    h("span.name", { "data-place": unit ?? hex }, text.slice(start, end)),
  ];
  return [named.map(name), text.slice(named.at(-1)?.end ?? 0)];
}

/** A line opens to its working, and to the table that it reads. They are drawn only when it does. */
function opening(line, tables, isOpen) {
  const cited = cites(line.cites);
  if (cited) cited.prepend(" "); // so that the space is hidden with them
  const words = [line.places ? withNames(line) : line.text, cited];
  const table = line.cell && tables[line.cell[0]];
  if (!table && !line.working) return h("span", {}, words);
  const note = (each) => h("li", {}, opening(each, tables, true));
  const inside = () =>
    h("div", {}, table && grid(table, line.cell), line.working && h("ul", {}, line.working.map(note)));
  const draw = ({ target }) => target.children.length === 1 && target.append(inside());
  return h("details", { open: isOpen, ontoggle: draw }, h("summary", {}, words), isOpen && inside());
}

/**
 * With `goBack` it is a walk: each answer has a button that returns to its question, the answers of one sheet are
 * folded into one line, and the latest table is open if it `hasRoom`.
 */
export function logLines(lines, tables, goBack = null, hasRoom = true) {
  const latest = goBack && hasRoom && lines.findLast((line) => line.cell && line.part === lines.at(-1).part);
  const item = (line) => {
    const back =
      goBack &&
      "back" in line &&
      button("↶", () => goBack(line.back), {
        class: "quiet back",
        title: t("Correct this answer"),
        "aria-label": t("Go back to before: {line}", { line: line.text }),
      });
    const style = `--depth: ${Math.min(DEEPEST, Math.max(0, line.depth))}`;
    const attributes = { "data-tone": line.tone, "data-part": String(line.part ?? ""), style };
    return h("li", attributes, opening(line, tables, line === latest), back);
  };
  return lines.flatMap((line) => {
    const answers = "sheet" in line ? lines.filter(({ sheet }) => sheet === line.sheet) : [line];
    if (answers.length === 1) return [item(line)];
    if (line !== answers[0]) return [];
    const summary = h("summary", {}, t("Your answers ({count})", { count: answers.length }));
    return [h("li.answers", { "data-tone": "note" }, h("details", {}, summary, h("ul", {}, answers.map(item))))];
  });
}

/** What has happened since so many answers. It shows only once some of that has been pushed out of the log's sight. */
export function recap(log, since) {
  const isNews = ({ dataset }) => NEWS.includes(dataset.tone) && Number(dataset.part) >= since;
  const news = [...log.children].filter(isNews);
  const words = (line) => (line.querySelector("summary") ?? line.firstChild).firstChild.textContent;
  const element = h("p.recap", { hidden: true }, h("b", {}, t("Just now")), " ", news.map(words).join(" "));
  const check = () => {
    if (news[0].getBoundingClientRect().top < log.getBoundingClientRect().top) element.hidden = false;
  };
  if (news.length) new ResizeObserver(() => requestAnimationFrame(check)).observe(log);
  return element;
}
