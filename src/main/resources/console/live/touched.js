/** @import {FleetEvent, Named, Plural} from "../api/types.js" */

/** @type {Record<Plural, FleetEvent["kind"]>} */
export const KINDS = {clusters: "Cluster", workloads: "Workload", instances: "Instance", applications: "Application"};

/** @param {Named} named */
export const keyOf = ({namespace, name}) => `${namespace}/${name}`;

/**
 * The resource of one kind that an event may have changed. An instance's event also changes the counts of its
 * workload and its cluster.
 *
 * @param {Plural} plural
 * @param {FleetEvent} event
 * @returns {Named | undefined}
 */
export function touched(plural, {kind, namespace, name, data}) {
  if (kind === KINDS[plural] && name) return {namespace, name};
  if (plural === "workloads" && data?.workload) return {namespace, name: data.workload};
  if (plural === "clusters" && data?.cluster)
    return {namespace: data.clusterNamespace ?? namespace, name: data.cluster};
  return undefined;
}

/**
 * @param {FleetEvent} event
 * @param {Plural} plural
 * @param {Named} named
 */
export function concerns(event, plural, named) {
  const subject = touched(plural, event);
  return subject !== undefined && keyOf(subject) === keyOf(named);
}

/**
 * @param {FleetEvent["kind"]} kind
 * @returns {Plural | undefined} nothing for a kind that has no pages here
 */
export const pluralOf = (kind) => /** @type {Plural[]} */ (Object.keys(KINDS)).find((each) => KINDS[each] === kind);
