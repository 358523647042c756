// What the list of each kind shows.
/** @import {Cluster, Instance, Plural, Resource, Resources} from "../api/types.js" */
/** @import {Column} from "../ui/windowed-table.js" */
import {h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {amountOf, loadOf} from "../ui/quantities.js";
import {age} from "../ui/times.js";
import {toneOf} from "../ui/tones.js";
import {badge, gauge} from "../ui/widgets.js";
import {caveatOf, clusterOf, partsOf, placeOf, readiness, runOf, standing, workloadOf} from "./traits.js";

/**
 * @template T
 * @typedef {object} Listing
 * @property {string} title
 * @property {string} noun
 * @property {string} hint what to do when there are none
 * @property {Column<T>[]} columns
 */

/**
 * @param {Plural} plural
 * @param {number} width of the name
 * @returns {Column<Resource>[]}
 */
const leading = (plural, width) => [
  {title: "Name", width, value: ({metadata}) => metadata.name, cell: ({metadata}) => linkTo(plural, metadata)},
  {title: "Namespace", width: 10, value: ({metadata}) => metadata.namespace ?? ""},
  {
    title: "Phase",
    width: plural === "clusters" || plural === "instances" ? 19 : 13,
    value: ({status}) => status?.phase ?? "",
    cell(resource) {
      // Two badges may not fit, and a warning must not be the one that is cut off.
      const caveat = caveatOf(resource);
      return caveat && toneOf(resource.status?.phase) === "good" ? badge(caveat, "warn") : standing(resource);
    },
  },
];

/** @type {Column<Resource>} */
const REASON = {
  title: "Reason",
  width: 28,
  value: ({status}) => status?.reason ?? "",
  cell: ({status}) => h("span", {class: "muted", title: status?.reason}, status?.reason),
};

/** @type {Column<Resource>} */
const AGE = {
  title: "Age",
  width: 7,
  value: ({metadata}) => -Date.parse(metadata.createdAt ?? ""),
  cell: ({metadata}) => h("span", {class: "muted"}, age(metadata.createdAt)),
};

/**
 * @param {string} title
 * @param {"cpu" | "memory"} resource
 * @returns {Column<Cluster>}
 */
const load = (title, resource) => ({
  title,
  width: 13,
  value: (cluster) => loadOf(cluster, resource).share,
  cell: (cluster) => gauge(loadOf(cluster, resource).share),
});

/** @type {Column<Instance>[]} */
const INSTANCE_COLUMNS = [
  ...leading("instances", 23),
  {
    title: "Workload",
    width: 15,
    value: ({spec}) => spec.workload,
    cell: (each) => linkTo("workloads", workloadOf(each)),
  },
  {title: "Cluster", width: 12, value: ({spec}) => spec.cluster, cell: (each) => linkTo("clusters", clusterOf(each))},
  {title: "Node", width: 11, value: ({spec}) => spec.node ?? ""},
  {title: "CPU", width: 7, value: ({spec}) => amountOf(spec.resources?.cpu)},
  {title: "Restarts", width: 9, value: ({status}) => status?.restarts ?? 0},
  AGE,
];

/** @type {{[P in Plural]: Listing<Resources[P]>}} */
export const LISTINGS = {
  clusters: {
    title: "Clusters",
    noun: "cluster",
    hint: "Apply a Cluster to register one.",
    columns: [
      ...leading("clusters", 14),
      {title: "Provider", width: 10, value: ({spec}) => spec.provider},
      {title: "Region", width: 12, value: ({spec}) => spec.region ?? ""},
      {title: "Place", width: 16, value: placeOf},
      load("CPU", "cpu"),
      load("Memory", "memory"),
      {title: "Instances", width: 10, value: ({status}) => status?.instances ?? 0},
    ],
  },
  workloads: {
    title: "Workloads",
    noun: "workload",
    hint: "Apply a Workload to run something.",
    columns: [
      ...leading("workloads", 18),
      {title: "Ready", width: 15, value: (each) => readiness(each).share, cell: (each) => readiness(each).gauge()},
      {title: "Runs", width: 20, value: ({spec}) => runOf(spec.run)},
      REASON,
      AGE,
    ],
  },
  instances: {
    title: "Instances",
    noun: "instance",
    hint: "They appear as Muster places workloads.",
    columns: INSTANCE_COLUMNS,
  },
  applications: {
    title: "Applications",
    noun: "application",
    hint: "Apply an Application to start components in the order of their dependencies.",
    columns: [
      ...leading("applications", 18),
      {
        title: "Active components",
        width: 17,
        value: (each) => partsOf(each).share,
        cell: (each) => partsOf(each).gauge(),
      },
      {title: "Description", width: 26, value: ({spec}) => spec.description ?? ""},
      REASON,
      AGE,
    ],
  },
};
