/** @import {DetailPage, Page} from "./router.js" */
import {overviewPage} from "../pages/overview.js";

/**
 * @typedef {object} Section
 * @property {string} path
 * @property {string} title
 * @property {string} icon an SVG path, 16 units square
 * @property {Page} page
 * @property {DetailPage} [detail]
 * @property {"operator"} [role] what it takes to be offered the section
 */

/** @type {Section[]} */
export const SECTIONS = [
  {
    path: "",
    title: "Overview",
    icon: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM1.5 8h13M8 1.5c-3.5 3.5-3.5 9.5 0 13 3.5-3.5 3.5-9.5 0-13",
    page: overviewPage,
  },
];
