/** @import {Named, Plural} from "../api/types.js" */
import {h} from "./dom.js";

/**
 * @param {Plural} plural
 * @param {Named} named
 */
export const hrefOf = (plural, {namespace = "default", name}) =>
  `#/${plural}/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}`;

/**
 * @param {Plural} plural
 * @param {Named} named
 */
export const linkTo = (plural, named) => h("a", {href: hrefOf(plural, named)}, named.name);
