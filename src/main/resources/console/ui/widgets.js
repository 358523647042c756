// The small pieces that pages are made of.
/** @import {Child} from "./dom.js" */
/** @import {Tone} from "./tones.js" */
import {ApiError} from "../api/client.js";
import {fill, h} from "./dom.js";
import {toneOf} from "./tones.js";

/**
 * @param {Child} title
 * @param {Child[]} beside
 */
export const heading = (title, ...beside) =>
  h("header", {class: "heading"}, h("h1", {}, title), h("div", {class: "row"}, ...beside));

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child[]} beside
 */
export const card = (title, body, ...beside) =>
  h("section", {class: "card", "aria-label": title}, h("header", {}, h("h2", {}, title), ...beside), body);

/**
 * @param {string | undefined} word
 * @param {Tone} [tone]
 */
export const badge = (word = "Unknown", tone = toneOf(word)) => h("span", {class: `badge ${tone}`}, word);

/** @param {Record<string, string> | undefined} labels */
export const chips = (labels = {}) =>
  Object.entries(labels).map(([key, value]) => h("span", {class: "chip"}, value ? `${key}=${value}` : key));

/** @param {{share: number, tone: Tone}[]} parts */
export function bar(parts) {
  const pieces = parts
    .filter(({share}) => share > 0)
    .map(({share, tone}) => {
      const piece = h("span", {class: tone});
      piece.style.width = `${Math.min(share, 1) * 100}%`;
      return piece;
    });
  return h("span", {class: "bar", "aria-hidden": "true"}, pieces);
}

/**
 * A bar with its figure. Unless a tone is given, it warns as it fills.
 *
 * @param {number} share
 * @param {string} [text]
 * @param {Tone} [tone]
 */
export const gauge = (share, text = `${Math.round(share * 100)}%`, tone = share >= 0.85 ? "warn" : "busy") =>
  h("span", {class: "gauge"}, bar([{share, tone}]), h("span", {}, text));

/**
 * Terms with their values. Those that have none are left out.
 *
 * @param {Record<string, Child>} values
 */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) =>
    Array.isArray(value) ? value.length : value || value === 0,
  );
  return h(
    "dl",
    {class: "facts padded"},
    known.map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
  );
}

/**
 * A table of a few rows.
 *
 * @param {string[]} titles
 * @param {Child[][]} rows
 */
export function table(titles, rows) {
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", {scope: "col"}, title)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("div", {class: "scrolls"}, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

export const loading = () => h("div", {class: "state loading", role: "status"}, "Loading…");

/**
 * @param {string} title
 * @param {Child[]} hint
 */
export const empty = (title, ...hint) => h("div", {class: "state"}, h("strong", {}, title), h("span", {}, ...hint));

/**
 * @param {Tone} tone
 * @param {Child[]} content
 */
export const notice = (tone, ...content) => h("div", {class: `notice ${tone}`}, ...content);

/**
 * What went wrong, where, and what to do about it.
 *
 * @param {unknown} error
 */
export function failure(error) {
  const {errors = [], remedy} = error instanceof ApiError ? error.problem : {};
  const cause = error instanceof Error ? error.message : String(error);
  const places = errors.map(({line, path, message}) =>
    h("li", {}, line !== undefined && `Line ${line}: `, path && [h("code", {}, path), " "], message),
  );
  return h(
    "div",
    {class: "notice bad", role: "alert"},
    h("p", {}, cause),
    places.length > 0 && h("ul", {}, places),
    h("p", {class: "muted"}, remedy),
  );
}

/**
 * What a card's body does when its read fails.
 *
 * @param {HTMLElement} place
 * @returns {(error: unknown) => void}
 */
export const failIn = (place) => (error) => fill(place, h("div", {class: "padded"}, failure(error)));
