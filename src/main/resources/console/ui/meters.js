/** @import {Child} from "./dom.js" */
import {h} from "./dom.js";
import {showBytes, showNumber} from "./quantities.js";
import {gauge} from "./widgets.js";

/** @typedef {{used: number, total: number}} Use */

/**
 * How much of something is taken, in figures and as a bar.
 *
 * @param {string} title
 * @param {Use} use
 * @param {(amount: number) => string} [show]
 */
export function meter(title, {used, total}, show = showNumber) {
  return h(
    "div",
    {class: "meter"},
    h("span", {class: "muted"}, title),
    h("p", {}, h("strong", {}, show(used)), total > 0 && h("span", {class: "muted"}, ` of ${show(total)}`)),
    total > 0 && gauge(used / total),
  );
}

/**
 * @param {Use} cpu
 * @param {Use} memory
 * @param {Child[]} others
 */
export const meters = (cpu, memory, ...others) =>
  h("div", {class: "meters padded"}, meter("CPU cores", cpu), meter("Memory", memory, showBytes), ...others);
