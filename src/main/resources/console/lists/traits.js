// What both lists and detail pages say about a resource.
/** @import {Application, Cluster, Instance, Resource, Schemas, Workload} from "../api/types.js" */
import {showNumber} from "../ui/quantities.js";
import {badge, gauge} from "../ui/widgets.js";

/** @param {Instance} instance */
export const clusterOf = ({spec}) => ({namespace: spec.clusterNamespace, name: spec.cluster});

/** @param {Instance} instance */
export const workloadOf = ({metadata, spec}) => ({namespace: metadata.namespace, name: spec.workload});

/** @param {Cluster} cluster */
export const placeOf = ({spec}) => [spec.location?.city, spec.location?.country].filter(Boolean).join(", ");

/** @param {Schemas["Run"]} run */
export const runOf = ({container, vm, process}) => container?.image ?? vm?.image ?? process?.command.join(" ") ?? "";

/**
 * What a phase alone would hide.
 *
 * @param {Resource} resource
 */
export function caveatOf({status = {}}) {
  if ("cordons" in status) {
    const cordon = status.cordons?.find(({node}) => !node);
    if (cordon) return !cordon.draining ? "Cordoned" : status.drain?.remaining ? "Draining" : "Drained";
  }
  if ("outOfContact" in status && status.outOfContact && status.phase !== "Lost") return "No contact";
  if (status.phase === "Running" && !status.ready) return "Not ready";
  return undefined;
}

/** @param {Resource} resource */
export function standing(resource) {
  const caveat = caveatOf(resource);
  return [badge(resource.status?.phase), caveat && " ", caveat && badge(caveat, "warn")];
}

/** @param {Workload} workload */
export const readiness = ({status}) =>
  progress((status?.job ? status.job.succeeded : status?.ready) ?? 0, status?.wanted ?? 0);

/** @param {Application} application */
export function partsOf({status}) {
  const components = status?.parts?.filter(({kind}) => kind === "Component") ?? [];
  return progress(components.filter(({phase}) => phase === "Active").length, components.length);
}

/**
 * @param {number} done
 * @param {number} wanted
 */
function progress(done, wanted) {
  const share = wanted === 0 ? 1 : done / wanted;
  return {
    share,
    gauge: () => gauge(wanted && share, `${showNumber(done)}/${showNumber(wanted)}`, share < 1 ? "warn" : "good"),
  };
}
