// The clusters on a world map, by health and load.
/** @import {Cluster} from "../api/types.js" */
/** @import {Spot} from "./huddles.js" */
import {h} from "../ui/dom.js";
import {hrefOf} from "../ui/links.js";
import {loadOf} from "../ui/quantities.js";
import {toneOf} from "../ui/tones.js";
import {WorldMap} from "./world-map.js";

export function fleetMap() {
  const map = new WorldMap(
    ({named}) => (location.hash = hrefOf("clusters", named)),
    h("span", {class: "key"}, h("span", {class: "ring"}), "CPU or memory in use"),
  );
  return Object.assign(map.element, {
    /** @param {Cluster[]} clusters */
    show: (clusters) => map.show(clusters.map(spotOf)),
  });
}

/**
 * @param {Cluster} cluster
 * @returns {Spot}
 */
function spotOf(cluster) {
  const {metadata, spec, status: {phase = "Pending", cordons = [], instances = 0} = {}} = cluster;
  const state = phase === "Ready" && cordons.some(({node}) => !node) ? "Cordoned" : phase;
  const [cpu, memory] = [loadOf(cluster, "cpu").share, loadOf(cluster, "memory").share];
  return {
    named: metadata,
    location: spec.location,
    tone: toneOf(state),
    state,
    load: Math.min(1, Math.max(cpu, memory)),
    detail: `Instances ${instances} · CPU ${Math.round(cpu * 100)}% · Memory ${Math.round(memory * 100)}%`,
  };
}
