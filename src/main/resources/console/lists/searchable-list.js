// A live table of one kind, with its search field and its filter by phase.
/** @import {Plural, Resources} from "../api/types.js" */
import {fill, h} from "../ui/dom.js";
import {counted, showNumber} from "../ui/quantities.js";
import {empty, failure, loading} from "../ui/widgets.js";
import {windowedTable} from "../ui/windowed-table.js";
import {LISTINGS} from "./listings.js";
import {caveatOf} from "./traits.js";

/**
 * @template {Plural} P
 * @param {P} plural
 * @param {object} [options]
 * @param {string[]} [options.without] the titles of columns to leave out
 * @param {URLSearchParams} [options.query] the `q` and `phase` to begin with
 * @param {(query: URLSearchParams) => void} [options.onQuery]
 */
export function searchableList(plural, {without = [], query, onQuery} = {}) {
  const {title, noun, hint, columns} = LISTINGS[plural];
  const table = windowedTable(
    title,
    columns.filter((column) => !without.includes(column.title)),
  );
  /** @type {WeakMap<Resources[P], string>} */
  const texts = new WeakMap();
  /** @type {number | undefined} */
  let total;

  const search = h("input", {
    type: "search",
    "aria-label": `Search ${plural}`,
    placeholder: "Search names, labels and columns",
    value: query?.get("q") ?? "",
    oninput: narrow,
  });
  const phase = h("select", {"aria-label": "Phase", onchange: narrow});
  const count = h("span", {class: "count muted"});
  const trouble = h("div", {class: "padded", hidden: true});
  const state = h("div", {}, loading());
  search.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    table.focusRow(0);
  });

  /** @param {Resources[P]} item */
  function textOf(item) {
    let text = texts.get(item);
    if (text === undefined) {
      const labels = Object.entries(item.metadata.labels ?? {}).map(([key, value]) => `${key}=${value}`);
      const words = columns.map(({value}) => value(item)).filter((value) => typeof value === "string");
      text = [...words, ...labels, caveatOf(item)].join(" ").toLowerCase();
      texts.set(item, text);
    }
    return text;
  }

  function narrow() {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = phase.value;
    table.filter(
      (item) => (!wanted || item.status?.phase === wanted) && terms.every((term) => textOf(item).includes(term)),
    );
    onQuery?.(new URLSearchParams(Object.entries({q: search.value, phase: wanted}).filter(([, value]) => value)));
    tell();
  }

  /**
   * @param {(string | undefined)[]} present
   * @param {string} chosen stays on offer, though nothing may be in that phase
   */
  function offerPhases(present, chosen) {
    const phases = [...new Set([...present, chosen])].filter(Boolean).sort();
    fill(
      phase,
      h("option", {value: ""}, "All phases"),
      phases.map((each) => h("option", {}, each)),
    );
    phase.value = chosen;
  }

  function tell() {
    const found = table.count();
    table.element.hidden = found === 0;
    if (total === undefined) return;
    fill(count, found < total && `${showNumber(found)} of `, counted(total, noun));
    if (total === 0) fill(state, empty(`No ${plural}`, hint));
    else fill(state, found === 0 && empty("Nothing matches", "Try fewer words, or another phase."));
  }

  offerPhases([], query?.get("phase") ?? "");
  narrow();
  return {
    controls: h("div", {class: "row toolbar"}, count, search, phase),
    body: h("div", {}, trouble, table.element, state),
    /** @param {Resources[P][]} items */
    show(items) {
      total = items.length;
      trouble.hidden = true;
      offerPhases(
        items.map(({status}) => status?.phase),
        phase.value,
      );
      table.show(items);
      tell();
    },
    /** @param {unknown} error */
    fail(error) {
      trouble.hidden = false;
      fill(trouble, failure(error));
      if (total === undefined) fill(state);
    },
  };
}
