/** @import {Instance, Schemas} from "../api/types.js" */
/** @import {DetailPage} from "../shell/router.js" */
import {deleteButton} from "../actions/delete.js";
import {get, hasStatus, pathOf} from "../api/client.js";
import {may} from "../api/session.js";
import {clusterOf, workloadOf} from "../lists/traits.js";
import {watch} from "../live/watch.js";
import {fill, h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {meters} from "../ui/meters.js";
import {amountOf} from "../ui/quantities.js";
import {moment} from "../ui/times.js";
import {card, failIn, loading} from "../ui/widgets.js";
import {detailLayout} from "./layout.js";
import {logsCard} from "./logs-card.js";
import {placementCard} from "./placement-card.js";

/** @type {DetailPage} */
export function instancePage({signal}, named) {
  const usage = h("div", {}, loading());
  /** @type {Schemas["Capacity"]} */
  let reserved = {};
  const refreshUsage = watch(signal, {
    /** @returns {Promise<Schemas["Usage"]>} */
    load: () => get(`${pathOf("instances", named)}/usage`, {signal}),
    everyMillis: 5_000,
    show: ({cpu, memory}) =>
      fill(
        usage,
        meters(
          {used: amountOf(cpu), total: amountOf(reserved.cpu)},
          {used: amountOf(memory), total: amountOf(reserved.memory)},
        ),
      ),
    fail(error) {
      if (hasStatus(error, 404)) fill(usage, h("p", {class: "padded muted"}, "Its cluster gives no figures for it."));
      else failIn(usage)(error);
    },
  });

  return detailLayout(signal, "instances", named, {
    cards: [card("Usage", usage), logsCard(signal, named), placementCard(signal, "instances", named)],
    actions: () => may("operator", named.namespace) && deleteButton("instances", named),
    about,
    show({spec}) {
      reserved = spec.resources ?? {};
      refreshUsage();
    },
  });
}

/** @param {Instance} instance */
function about(instance) {
  const {spec, status = {}} = instance;
  return {
    Workload: linkTo("workloads", workloadOf(instance)),
    Cluster: linkTo("clusters", clusterOf(instance)),
    Node: spec.node,
    Replica: spec.index,
    Version: spec.version,
    CPU: spec.resources?.cpu,
    Memory: spec.resources?.memory,
    Volume: spec.volume,
    Endpoints: status.endpoints?.map(({name, host, port}) => h("span", {class: "chip"}, `${name} ${host}:${port}`)),
    Restarts: status.restarts ?? 0,
    "Exit code": status.exitCode,
    Finished: moment(status.finishedAt),
  };
}
