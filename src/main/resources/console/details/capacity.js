// How much of a cluster is taken: in all, and node by node.
/** @import {Cluster, Instance, Schemas} from "../api/types.js" */
import {cordonButtons} from "../actions/cordon.js";
import {may} from "../api/session.js";
import {h} from "../ui/dom.js";
import {meter, meters} from "../ui/meters.js";
import {amountOf, loadOf, showBytes, showNumber} from "../ui/quantities.js";
import {badge, empty, gauge, table} from "../ui/widgets.js";

/** @param {Cluster} cluster */
export function capacityOf(cluster) {
  const {spec, status} = cluster;
  const total = status?.room?.total ?? spec.capacity ?? {};
  /** @param {(capacity: Schemas["Capacity"]) => string | number | undefined} pick */
  function use(pick) {
    const amount = (/** @type {Schemas["Capacity"]} */ capacity = {}) => amountOf(String(pick(capacity) ?? 0));
    return {used: amount(status?.allocated) + amount(status?.room?.usedByOthers), total: amount(total)};
  }
  /** @type {(title: string, kind: "storage" | "devices" | "flavors", show?: typeof showBytes) => HTMLElement[]} */
  const each = (title, kind, show) =>
    Object.keys(total[kind] ?? {}).map((name) => {
      const taken = use((capacity) => capacity[kind]?.[name]);
      return meter(`${title}: ${name}`, taken, show);
    });
  const addresses = use(({eips}) => eips);
  return meters(
    loadOf(cluster, "cpu"),
    loadOf(cluster, "memory"),
    addresses.total > 0 && meter("Public addresses", addresses),
    each("Storage", "storage", showBytes),
    each("Devices", "devices"),
    each("Flavor", "flavors"),
  );
}

/**
 * @param {Cluster} cluster
 * @param {Instance[]} instances those on the cluster
 */
export function nodesOf(cluster, instances) {
  const nodes = cluster.status?.room?.nodes ?? [];
  if (nodes.length === 0) return empty("No nodes", "The cluster has reported none.");
  /** @type {Map<string | undefined, Instance[]>} */
  const byNode = new Map(nodes.map(({name}) => [name, []]));
  for (const instance of instances) if (!instance.status?.finished) byNode.get(instance.spec.node)?.push(instance);
  const steers = may("admin", cluster.metadata.namespace);

  const rows = nodes.map(({name, ready, total, usedByOthers}) => {
    const here = byNode.get(name) ?? [];
    const cordon = cluster.status?.cordons?.find(({node}) => node === name);
    /**
     * @param {"cpu" | "memory"} resource
     * @param {(amount: number) => string} show
     */
    function load(resource, show) {
      const used = here.reduce(
        (sum, {spec}) => sum + amountOf(spec.resources?.[resource]),
        amountOf(usedByOthers?.[resource]),
      );
      const all = amountOf(total?.[resource]);
      return gauge(all && used / all, `${show(used)} of ${show(all)}`);
    }
    return [
      name,
      [
        ready ? badge("Ready") : badge("Not ready", "bad"),
        " ",
        cordon && badge(cordon.draining ? "Draining" : "Cordoned"),
      ],
      load("cpu", showNumber),
      load("memory", showBytes),
      here.length,
      steers && h("div", {class: "row"}, cordonButtons(cluster, name)),
    ];
  });
  return table(["Node", "State", "CPU cores", "Memory", "Instances", steers ? "Actions" : ""], rows);
}
