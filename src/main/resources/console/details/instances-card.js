/** @import {Instance, Named} from "../api/types.js" */
import {searchableList} from "../lists/searchable-list.js";
import {clusterOf, workloadOf} from "../lists/traits.js";
import {concerns, keyOf} from "../live/touched.js";
import {watchList} from "../live/watch-list.js";
import {card} from "../ui/widgets.js";

const OWNERS = {
  clusters: {parameter: "cluster", of: clusterOf, without: ["Cluster", "CPU", "Restarts"]},
  workloads: {parameter: "workload", of: workloadOf, without: ["Workload", "Namespace", "CPU"]},
};

/**
 * The instances of one cluster or workload.
 *
 * @param {AbortSignal} signal
 * @param {keyof OWNERS} plural
 * @param {Named} owner
 * @param {(instances: Instance[]) => void} [onChange]
 */
export function instancesCard(signal, plural, owner, onChange) {
  const {parameter, of, without} = OWNERS[plural];
  const list = searchableList("instances", {without});
  watchList(signal, "instances", {
    query: {[parameter]: owner.name},
    keep: (instance) => keyOf(of(instance)) === keyOf(owner),
    when: (event) => concerns(event, plural, owner),
    show(instances) {
      list.show(instances);
      onChange?.(instances);
    },
    fail: list.fail,
  });
  return card("Instances", list.body, list.controls);
}
