// The fleet on the map as a forecast has it: what goes, and what takes its work.
/** @import {Cluster, Named} from "../api/types.js" */
/** @import {Spot} from "../map/huddles.js" */
/** @import {Forecast} from "./answers.js" */
import {keyOf} from "../live/touched.js";
import {WorldMap} from "../map/world-map.js";
import {h} from "../ui/dom.js";
import {counted} from "../ui/quantities.js";

/** @typedef {Pick<Spot, "tone" | "state" | "detail">} Fate */

/** @param {(cluster: Named) => void} pick */
export function forecastMap(pick) {
  const map = new WorldMap(
    ({named}) => pick(named),
    h("span", {class: "key"}, h("span", {class: "dashes"}), "Instances that move"),
  );
  /** @type {Forecast | undefined} */
  let framed;
  return {
    element: map.element,
    /**
     * @param {Cluster[]} clusters
     * @param {Forecast | undefined} forecast
     */
    show(clusters, forecast) {
      const fates = forecast && fatesOf(forecast);
      const spots = clusters.map(({metadata, spec, status}) => {
        /** @type {Fate} */
        const unchanged = {
          tone: "idle",
          state: "Unaffected",
          detail: `${counted(status?.instances ?? 0, "instance")}. Choose it to rehearse its loss.`,
        };
        return {named: metadata, location: spec.location, ...(fates?.get(keyOf(metadata)) ?? unchanged)};
      });
      map.show(spots, forecast?.moves);
      if (forecast !== framed) map.frame(({tone}) => tone !== "idle");
      framed = forecast;
    },
  };
}

/** @param {Forecast} forecast */
function fatesOf({lost, drained, moves, changes}) {
  /** @type {Map<string, number>} */
  const gains = new Map();
  const arrivals = [...moves, ...changes.map(({cluster, started}) => ({to: cluster, count: started}))];
  for (const {to, count} of arrivals) if (count > 0) gains.set(keyOf(to), count + (gains.get(keyOf(to)) ?? 0));

  /** @type {Map<string, Fate>} */
  const fates = new Map();
  for (const [key, count] of gains)
    fates.set(key, {tone: "busy", state: "Taking work", detail: `${counted(count, "instance")} would start here.`});
  const has = (/** @type {{instances: number}} */ {instances}) => `It has ${counted(instances, "instance")}.`;
  for (const cluster of drained) fates.set(keyOf(cluster), {tone: "warn", state: "Drained", detail: has(cluster)});
  for (const cluster of lost) fates.set(keyOf(cluster), {tone: "bad", state: "Lost", detail: has(cluster)});
  return fates;
}
