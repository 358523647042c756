/** @import {Cluster, Instance} from "../api/types.js" */
/** @import {DetailPage} from "../shell/router.js" */
import {cordonButtons} from "../actions/cordon.js";
import {deleteButton} from "../actions/delete.js";
import {may} from "../api/session.js";
import {placeOf} from "../lists/traits.js";
import {fill, h} from "../ui/dom.js";
import {counted} from "../ui/quantities.js";
import {moment} from "../ui/times.js";
import {card} from "../ui/widgets.js";
import {capacityOf, nodesOf} from "./capacity.js";
import {instancesCard} from "./instances-card.js";
import {detailLayout} from "./layout.js";

/** @type {DetailPage} */
export function clusterPage({signal}, named) {
  const capacity = h("div");
  const nodes = h("div", {class: "nodes"});
  /** @type {Cluster | undefined} */
  let cluster;
  /** @type {Instance[]} */
  let instances = [];
  const showNodes = () => cluster && fill(nodes, nodesOf(cluster, instances));

  return detailLayout(signal, "clusters", named, {
    cards: [
      card("Capacity", capacity),
      card("Nodes", nodes),
      instancesCard(signal, "clusters", named, (latest) => {
        instances = latest;
        showNodes();
      }),
    ],
    actions: (latest) => may("admin", named.namespace) && [...cordonButtons(latest), deleteButton("clusters", named)],
    about,
    show(latest) {
      cluster = latest;
      fill(capacity, capacityOf(latest));
      showNodes();
    },
  });
}

/** @param {Cluster} cluster */
function about(cluster) {
  const {spec, status: {health, drain, provision, room, strays = []} = {}} = cluster;
  return {
    Description: spec.description,
    Provider: spec.provider,
    Health: health && [health.state, health.since && " since ", moment(health.since)],
    Drain: drain && [`${drain.remaining ?? 0} of ${counted(drain.total ?? 0, "instance")} left. `, drain.waitingFor],
    Provisioning:
      provision && [provision.step, provision.progress, provision.failure?.message].filter(Boolean).join(": "),
    Strays: strays.map(({name}) => name).join(", "),
    Place: placeOf(cluster),
    Region: spec.region,
    Zones: spec.zones?.join(", "),
    Operator: spec.operator,
    Price: spec.price,
    Address: spec.address,
    Runs: room?.runs?.join(", "),
    "Shared with": spec.sharedWith?.join(", "),
    Taints: spec.taints?.map(({key, value, effect}) =>
      h("span", {class: "chip"}, key, value && `=${value}`, effect && `:${effect}`),
    ),
  };
}
