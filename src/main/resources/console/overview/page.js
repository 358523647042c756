/** @import {Resources, Schemas} from "../api/types.js" */
/** @import {Page} from "../shell/router.js" */
import {actionButton} from "../actions/button.js";
import {get, request} from "../api/client.js";
import {may} from "../api/session.js";
import {watchList} from "../live/watch-list.js";
import {watch} from "../live/watch.js";
import {fleetMap} from "../map/fleet-map.js";
import {fill, h} from "../ui/dom.js";
import {eventList} from "../ui/event-list.js";
import {card, failIn, heading, loading, notice} from "../ui/widgets.js";
import {attention} from "./attention.js";
import {fleetLoad, tallies} from "./totals.js";

/** @type {Page} */
export function overviewPage({signal}) {
  const map = fleetMap();
  const hold = h("div", {hidden: true});
  const counts = h("div", {}, loading());
  const load = h("div");
  const worries = h("div", {class: "attention"}, loading());
  /** @type {{[P in "clusters" | "workloads" | "applications"]?: Resources[P][]}} */
  const fleet = {};

  /** @param {typeof fleet} news */
  function learn(news) {
    const {clusters, workloads, applications} = Object.assign(fleet, news);
    if (clusters && workloads && applications) fill(worries, attention({clusters, workloads, applications}));
  }

  watch(signal, {
    /** @returns {Promise<Schemas["Summary"]>} */
    load: () => get("summary", {signal}),
    when: () => true,
    show(summary) {
      fill(counts, tallies(summary));
      hold.hidden = !summary.failover?.held;
      fill(hold, holdNotice(summary.failover?.reason));
    },
    fail: failIn(counts),
  });
  watchList(signal, "clusters", {
    show(clusters) {
      map.show(clusters);
      fill(load, fleetLoad(clusters));
      learn({clusters});
    },
    fail: failIn(worries),
  });
  watchList(signal, "workloads", {show: (workloads) => learn({workloads}), fail: failIn(worries)});
  watchList(signal, "applications", {show: (applications) => learn({applications}), fail: failIn(worries)});

  return h(
    "div",
    {class: "stack overview"},
    heading("Overview"),
    hold,
    h(
      "div",
      {class: "columns"},
      card("Fleet", map),
      card("Totals", [counts, load]),
      card("Recent events", eventList(signal)),
      card("Needs attention", worries),
    ),
  );
}

/** @param {string} [reason] */
function holdNotice(reason) {
  const resume = actionButton({
    verb: "Resume failover",
    title: "Resume failover?",
    body: () =>
      h(
        "p",
        {},
        "Instances on the unreachable clusters are replaced elsewhere. If only Muster's own network is at fault, they then run twice.",
      ),
    async act() {
      await request("failover/resume", {method: "POST"});
      return "Failover is resumed.";
    },
  });
  return notice(
    "bad",
    h(
      "div",
      {class: "heading"},
      h("p", {}, h("strong", {}, "Failover is held. "), reason),
      may("admin", "*") && resume,
    ),
  );
}
