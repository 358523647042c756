/** @import {Cluster, Schemas} from "../api/types.js" */
import {LISTINGS} from "../lists/listings.js";
import {h} from "../ui/dom.js";
import {meters} from "../ui/meters.js";
import {loadOf, showNumber} from "../ui/quantities.js";
import {toneOf} from "../ui/tones.js";
import {bar} from "../ui/widgets.js";

const COUNTED = /** @type {const} */ (["clusters", "workloads", "instances"]);

/**
 * How many there are of each kind, by phase.
 *
 * @param {Schemas["Summary"]} summary
 */
export function tallies(summary) {
  return COUNTED.map((plural) => {
    const phases = Object.entries(summary[plural] ?? {})
      .filter(([, count]) => count > 0)
      .sort(([, one], [, other]) => other - one);
    const total = phases.reduce((sum, [, count]) => sum + count, 0);
    return h(
      "div",
      {class: "tally"},
      h("a", {href: `#/${plural}`}, h("span", {}, LISTINGS[plural].title), h("strong", {}, showNumber(total))),
      bar(phases.map(([phase, count]) => ({share: count / total, tone: toneOf(phase)}))),
      h(
        "div",
        {class: "row"},
        phases.map(([phase, count]) =>
          h(
            "a",
            {href: `#/${plural}?phase=${phase}`},
            h("span", {class: `dot ${toneOf(phase)}`}),
            `${showNumber(count)} ${phase}`,
          ),
        ),
      ),
    );
  });
}

/**
 * How much is taken of the clusters that are ready. The room of the others is of no use now.
 *
 * @param {Cluster[]} clusters
 */
export function fleetLoad(clusters) {
  const ready = clusters.filter(({status}) => status?.phase === "Ready");
  /** @param {"cpu" | "memory"} resource */
  const sum = (resource) =>
    ready
      .map((cluster) => loadOf(cluster, resource))
      .reduce((all, {used, total}) => ({used: all.used + used, total: all.total + total}), {used: 0, total: 0});
  return meters(sum("cpu"), sum("memory"));
}
