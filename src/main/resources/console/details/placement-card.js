// The scheduler's explanation: where an instance is or would go, and why not elsewhere.
/** @import {Named, Schemas} from "../api/types.js" */
import {get, pathOf} from "../api/client.js";
import {concerns} from "../live/touched.js";
import {watch} from "../live/watch.js";
import {fill, h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {counted, showNumber} from "../ui/quantities.js";
import {badge, card, failIn, gauge, loading, table} from "../ui/widgets.js";

/**
 * @param {AbortSignal} signal
 * @param {"workloads" | "instances"} plural
 * @param {Named} named
 */
export function placementCard(signal, plural, named) {
  const body = h("div", {}, loading());
  watch(signal, {
    /** @returns {Promise<Schemas["Explanation"]>} */
    load: () => get(`${pathOf(plural, named)}/explain`, {signal}),
    when: (event) => concerns(event, plural, named),
    everyMillis: 30_000,
    show: ({summary, candidates, ruledOut, nearestMiss}) =>
      fill(
        body,
        h("p", {class: "padded"}, summary),
        candidates.length > 0 && candidateTable(candidates),
        ruledOut.length > 0 &&
          h(
            "div",
            {class: "padded ruled-out"},
            h("h3", {}, "Ruled out"),
            ruledOut.map(({filter, clusters, reason}) =>
              h("p", {}, h("span", {class: "chip"}, filter), ` ${counted(clusters, "cluster")} ${reason}`),
            ),
            nearestMiss && h("p", {class: "muted"}, `Nearest miss: ${nearestMiss}`),
          ),
      ),
    fail: failIn(body),
  });
  return card("Placement", body, h("span", {class: "muted"}, "A higher score is better"));
}

/** @param {Schemas["Candidate"][]} candidates */
function candidateTable(candidates) {
  /** @param {(candidate: Schemas["Candidate"]) => unknown} trait */
  const anyHas = (trait) => candidates.some((each) => trait(each) !== undefined);
  /** @param {number} [score] */
  const part = (score) => score?.toFixed(2);
  /** @type {[title: string, shown: boolean, cell: (candidate: Schemas["Candidate"]) => import("../ui/dom.js").Child][]} */
  const all = [
    [
      "Candidate",
      true,
      ({cluster, clusterNamespace, current}) => [
        linkTo("clusters", {namespace: clusterNamespace, name: cluster}),
        " ",
        current && badge("Here", "busy"),
      ],
    ],
    ["Tier", anyHas(({tier}) => tier), ({tier}) => tier !== undefined && tier + 1],
    ["Score", true, ({score}) => gauge(score, score.toFixed(3), "busy")],
    // Without a price or a distance anywhere, that part is the same for all and decides nothing.
    ["For price", anyHas(({price}) => price), ({parts}) => part(parts.price)],
    ["For distance", anyHas(({distanceKm}) => distanceKm), ({parts}) => part(parts.distance)],
    ["For room", true, ({parts}) => part(parts.room)],
    ["For balance", true, ({parts}) => part(parts.balance)],
    ["Fits", true, ({fits}) => showNumber(fits)],
  ];
  const columns = all.filter(([, shown]) => shown);
  return table(
    columns.map(([title]) => title),
    candidates.map((each) => columns.map(([, , cell]) => cell(each))),
  );
}
