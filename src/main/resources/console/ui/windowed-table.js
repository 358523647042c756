// A sortable table that holds only the rows in view, so that its cost does not grow with the list.
/** @import {Child} from "./dom.js" */
import {fill, h} from "./dom.js";

/** As in styles/tables.css. */
const ROW_HEIGHT = 36;
const SPARE_ROWS = 8;
const NATURAL = new Intl.Collator("en", {numeric: true});

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => string | number} value what it is sorted by, and shows unless it has a cell
 * @property {(item: T) => Child} [cell]
 * @property {number} width its share, relative to the other columns
 */

/**
 * @template T
 * @param {string} label
 * @param {Column<T>[]} columns the first one holds each row's link
 */
export function windowedTable(label, columns) {
  /** @type {T[]} */
  let all = [];
  /** @type {T[]} */
  let sorted = [];
  /** @type {T[]} */
  let shown = [];
  /** @type {(item: T) => boolean} */
  let matches = () => true;
  let order = {column: 0, sign: 1};
  /** @type {Map<number, HTMLTableRowElement>} */
  const rows = new Map();

  const widths = columns.reduce((sum, {width}) => sum + width, 0);
  const headers = columns.map(({title, width}, index) => {
    const header = h("th", {scope: "col"}, h("button", {onclick: () => sortBy(index)}, title));
    header.style.width = `${(100 * width) / widths}%`;
    return header;
  });
  const body = h("tbody", {onkeydown: moveFocus});
  const table = h("table", {"aria-label": label}, h("thead", {}, h("tr", {"aria-rowindex": 1}, headers)), body);
  const element = h("div", {class: "windowed", onscroll: () => draw(false)}, table);

  /** @param {number} column */
  function sortBy(column) {
    order = {column, sign: column === order.column ? -order.sign : 1};
    element.scrollTop = 0;
    show(all);
  }

  /** @param {T[]} items */
  function show(items) {
    all = items;
    const {column, sign} = order;
    headers.forEach(
      (header, index) => (header.ariaSort = index !== column ? null : sign > 0 ? "ascending" : "descending"),
    );
    const valueOf = columns[column]?.value ?? (() => 0);
    sorted = items
      .map((item) => ({item, value: valueOf(item)}))
      .sort((one, other) => sign * compare(one.value, other.value))
      .map(({item}) => item);
    refilter();
  }

  function refilter() {
    shown = sorted.filter(matches);
    table.ariaRowCount = String(shown.length + 1);
    draw(true);
  }

  /** @param {boolean} changed whether the rows that stay in view may hold something else now */
  function draw(changed) {
    const room = Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const first = Math.max(0, Math.min(Math.floor(element.scrollTop / ROW_HEIGHT) - SPARE_ROWS, shown.length - room));
    const end = Math.min(shown.length, first + room);
    body.style.setProperty("--above", `${first * ROW_HEIGHT}px`);
    body.style.setProperty("--below", `${(shown.length - end) * ROW_HEIGHT}px`);
    for (const [index, row] of rows) {
      if (index >= first && index < end) continue;
      row.remove();
      rows.delete(index);
    }
    shown.slice(first, end).forEach((item, offset) => {
      const index = first + offset;
      if (rows.has(index) && !changed) return;
      const cells = columns.map(({cell, value}) => h("td", {}, (cell ?? value)(item)));
      fill(rows.get(index) ?? addRow(index), cells);
    });
  }

  /**
   * Rows are added in rising order, so the one before is there unless this is the first.
   *
   * @param {number} index
   */
  function addRow(index) {
    const row = h("tr", {"aria-rowindex": index + 2});
    const before = rows.get(index - 1);
    if (before) before.after(row);
    else body.prepend(row);
    rows.set(index, row);
    return row;
  }

  /** @param {Event} event */
  function moveFocus(event) {
    const from = [...rows].find(([, row]) => row.contains(document.activeElement))?.[0];
    if (!(event instanceof KeyboardEvent) || from === undefined) return;
    const page = Math.floor(element.clientHeight / ROW_HEIGHT) - 1;
    const step = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity}[event.key];
    if (step === undefined) return;
    event.preventDefault();
    focusRow(from + step);
  }

  /** @param {number} wanted */
  function focusRow(wanted) {
    const index = Math.max(0, Math.min(wanted, shown.length - 1));
    const top = index * ROW_HEIGHT;
    element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + 2 * ROW_HEIGHT - element.clientHeight);
    draw(false);
    rows.get(index)?.querySelector("a")?.focus();
  }

  return {
    element,
    show,
    focusRow,
    count: () => shown.length,
    /** @param {(item: T) => boolean} test */
    filter(test) {
      matches = test;
      element.scrollTop = 0;
      refilter();
    },
  };
}

/**
 * @param {string | number} one
 * @param {string | number} other
 */
function compare(one, other) {
  return typeof one === "number" && typeof other === "number"
    ? one - other
    : NATURAL.compare(String(one), String(other));
}
