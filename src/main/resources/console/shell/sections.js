/** @import {DetailPage, Page} from "./router.js" */
import {applyPage} from "../apply/page.js";
import {applicationPage} from "../details/application.js";
import {clusterPage} from "../details/cluster.js";
import {instancePage} from "../details/instance.js";
import {workloadPage} from "../details/workload.js";
import {listPage} from "../lists/page.js";
import {overviewPage} from "../overview/page.js";
import {whatIfPage} from "../what-if/page.js";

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
  {
    path: "clusters",
    title: "Clusters",
    icon: "M2 2.5h12V7H2ZM2 9h12v4.5H2ZM4.5 4.75H5M4.5 11.25H5",
    page: listPage("clusters"),
    detail: clusterPage,
  },
  {
    path: "workloads",
    title: "Workloads",
    icon: "M8 2l6.5 3.25L8 8.5 1.5 5.25ZM1.5 8.25 8 11.5l6.5-3.25M1.5 11.25 8 14.5l6.5-3.25",
    page: listPage("workloads"),
    detail: workloadPage,
  },
  {
    path: "instances",
    title: "Instances",
    icon: "M8 1.5l6 3.25v6.5L8 14.5l-6-3.25v-6.5ZM2 4.75 8 8l6-3.25M8 8v6.5",
    page: listPage("instances"),
    detail: instancePage,
  },
  {
    path: "applications",
    title: "Applications",
    icon: "M6 1.5h4v4H6ZM1.5 10.5h4v4h-4ZM10.5 10.5h4v4h-4ZM8 5.5V8M3.5 10.5V8h9v2.5",
    page: listPage("applications"),
    detail: applicationPage,
  },
  {
    path: "what-if",
    title: "What if",
    icon: "M1.5 8h4c3 0 2-4.5 5-4.5H14m-2-2 2 2-2 2M5.5 8c3 0 2 4.5 5 4.5H14m-2-2 2 2-2 2",
    page: whatIfPage,
  },
  {
    path: "apply",
    title: "Apply",
    icon: "M8 10.5V2M4.5 5.5 8 2l3.5 3.5M2 10.5V14h12v-3.5",
    page: applyPage,
    role: "operator",
  },
];
