// Picks what an operator should look at, the worst first.
/** @import {Application, Cluster, Plural, Resource, Workload} from "../api/types.js" */
/** @import {Tone} from "../ui/tones.js" */
import {LISTINGS} from "../lists/listings.js";
import {caveatOf} from "../lists/traits.js";
import {h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {counted, loadOf, showNumber} from "../ui/quantities.js";
import {toneOf} from "../ui/tones.js";
import {badge, empty} from "../ui/widgets.js";

const MOST_SHOWN = 30;
const NEARLY_FULL = 0.9;
/** Waits that do not pass by themselves. */
const STUCK = [
  "QuotaExceeded",
  "RolloutStalled",
  "NoRoom",
  "SchedulerFailed",
  "Crashing",
  "AwaitingRelease",
  "SecretUnreadable",
];

/** @typedef {{word: string | undefined, tone: Tone, reason?: string}} Worry */

/** @param {{clusters: Cluster[], workloads: Workload[], applications: Application[]}} fleet */
export function attention({clusters, workloads, applications}) {
  const all = [
    ...worries("clusters", clusters, (cluster) => inBadPhase(cluster) ?? aboutCluster(cluster)),
    ...worries("workloads", workloads, (workload) => inBadPhase(workload) ?? aboutWorkload(workload)),
    ...worries("applications", applications, inBadPhase),
  ].sort((one, other) => Number(other.tone === "bad") - Number(one.tone === "bad"));
  if (all.length === 0) return empty("All is well", "Nothing is down, stuck or nearly full.");

  const entries = all
    .slice(0, MOST_SHOWN)
    .map(({plural, resource, word, tone, reason}) =>
      h(
        "li",
        {},
        h("p", {}, linkTo(plural, resource.metadata), " ", h("span", {class: "muted"}, LISTINGS[plural].noun)),
        badge(word, tone),
        reason && h("p", {class: "muted reason", title: reason}, reason),
      ),
    );
  return h(
    "ul",
    {},
    entries,
    all.length > MOST_SHOWN && h("li", {class: "muted"}, `and ${showNumber(all.length - MOST_SHOWN)} more`),
  );
}

/**
 * @template {Resource} T
 * @param {Plural} plural
 * @param {T[]} resources
 * @param {(resource: T) => Worry | undefined} judge
 */
function worries(plural, resources, judge) {
  return resources.flatMap((resource) => {
    const worry = judge(resource);
    return worry ? [{...worry, plural, resource}] : [];
  });
}

/**
 * @param {Resource} resource
 * @returns {Worry | undefined}
 */
function inBadPhase({status}) {
  const tone = toneOf(status?.phase);
  return tone === "bad" || tone === "warn" ? {word: status?.phase, tone, reason: status?.reason} : undefined;
}

/**
 * @param {Cluster} cluster
 * @returns {Worry | undefined}
 */
function aboutCluster(cluster) {
  const {provision, drain, strays = [], room} = cluster.status ?? {};
  if (provision?.failure) return {word: "Build failed", tone: "bad", reason: provision.failure.message};
  const out = room?.nodes?.filter(({ready}) => !ready).length;
  if (out) return {word: "Nodes out", tone: "warn", reason: `${counted(out, "node")} not ready`};
  if (strays.length > 0)
    return {word: "Strays", tone: "warn", reason: `${counted(strays.length, "instance")} that Muster has no record of`};
  const caveat = drain?.remaining ? "Draining" : caveatOf(cluster);
  if (caveat) return {word: caveat, tone: "warn", reason: drain?.waitingFor ?? "takes no new instances"};
  const share = Math.max(loadOf(cluster, "cpu").share, loadOf(cluster, "memory").share);
  return share < NEARLY_FULL
    ? undefined
    : {word: "Nearly full", tone: "warn", reason: `${Math.round(share * 100)}% of its CPU or memory is taken`};
}

/**
 * @param {Workload} workload
 * @returns {Worry | undefined}
 */
function aboutWorkload({status}) {
  return STUCK.includes(status?.code ?? "") ? {word: status?.code, tone: "warn", reason: status?.reason} : undefined;
}
