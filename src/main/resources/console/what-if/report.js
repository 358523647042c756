// A forecast, and a ranking of losses, in words and figures.
/** @import {Named} from "../api/types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Forecast, Ranking} from "./answers.js" */
import {h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {showNumber} from "../ui/quantities.js";
import {badge, card, notice, table} from "../ui/widgets.js";

const MOST_ROWS = 200;
const PRICES = new Intl.NumberFormat("en", {minimumFractionDigits: 3, maximumFractionDigits: 3});

/** @param {number} change */
const signed = (change) => `${change > 0 ? "+" : change < 0 ? "−" : ""}${PRICES.format(Math.abs(change))}`;

/** @param {{namespace: string, workload: string}} row */
const workloadLink = ({namespace, workload}) => linkTo("workloads", {namespace, name: workload});

/** @param {Named} cluster */
const clusterLink = (cluster) => linkTo("clusters", cluster);

/** @param {Forecast | Ranking} answer */
export const verdict = ({survivable, complete, verdict, warnings}) => [
  notice(survivable ? "good" : complete ? "bad" : "warn", h("strong", {class: "verdict"}, verdict)),
  ...warnings.map((warning) => notice("warn", warning)),
];

/** @param {Forecast} forecast */
export function figures({totals, cost}) {
  /** @type {(term: string, value: Child, tone?: string | false) => HTMLElement} */
  const figure = (term, value, tone) => h("div", {class: tone}, h("dt", {}, term), h("dd", {}, value));
  const {lostClusters, drainedClusters, displaced, moved, missing, applications} = totals;
  const span = h("small", {}, `${PRICES.format(cost.before)} → ${PRICES.format(cost.after)}`);
  return h(
    "dl",
    {class: "card forecast"},
    figure(
      lostClusters ? (drainedClusters ? "Clusters lost or drained" : "Clusters lost") : "Clusters drained",
      showNumber(lostClusters + drainedClusters),
    ),
    figure("Instances on them", showNumber(displaced)),
    figure("Would move", showNumber(moved), moved > 0 && "busy"),
    figure("Would have no place", showNumber(missing), missing > 0 && "bad"),
    figure("Applications hit", showNumber(applications), applications > 0 && "warn"),
    figure("Cost per hour", [signed(cost.change), " ", span]),
  );
}

/**
 * No card at all if there is nothing to list.
 *
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {number} total of which the items may be only the first
 * @param {Record<string, (item: T) => Child>} columns
 */
function listing(title, items, total, columns) {
  const rows = items.slice(0, MOST_ROWS).map((item) => Object.values(columns).map((cell) => cell(item)));
  const count = rows.length < total ? `The first ${rows.length} of ${showNumber(total)}` : showNumber(total);
  return rows.length > 0 && card(title, table(Object.keys(columns), rows), h("span", {class: "muted"}, count));
}

/** @param {Forecast} forecast */
export const particulars = ({totals, unplaced, applications, interrupted, workloadMoves, changes}) => [
  listing("No place", unplaced, totals.unplaced, {
    Workload: workloadLink,
    Ready: ({ready, wanted, tolerated}) => badge(`${ready} of ${wanted}`, tolerated ? "idle" : "bad"),
    Why: ({reason}) => reason,
  }),
  listing("Applications that stop", applications, totals.applications, {
    Application: (application) => linkTo("applications", application),
    Outcome: ({recovers}) => (recovers ? badge("Recovers", "warn") : badge("Stays down", "bad")),
    "Parts that stop": ({stoppedParts}) => stoppedParts.join(", "),
    Why: ({reason}) => reason,
  }),
  listing("Without a ready replica for a while", interrupted, totals.interrupted, {
    Workload: (workload) => linkTo("workloads", workload),
    Namespace: ({namespace}) => namespace,
  }),
  listing("Moves", workloadMoves, totals.workloadMoves, {
    Workload: workloadLink,
    From: ({from}) => clusterLink(from),
    To: ({to}) => clusterLink(to),
    Instances: ({count}) => showNumber(count),
  }),
  listing("Other starts and stops", changes, totals.changes, {
    Workload: workloadLink,
    Cluster: ({cluster}) => clusterLink(cluster),
    Started: ({started}) => showNumber(started),
    Stopped: ({stopped}) => showNumber(stopped),
  }),
];

/**
 * @param {Ranking} ranking
 * @param {(loss: string) => void} show
 */
export const ranks = ({losses, total}, show) =>
  listing("Losses, the worst first", losses, total, {
    Loss: ({loss}) => h("button", {class: "small", title: "Show it on the map", onclick: () => show(loss)}, loss),
    Outcome: ({survivable, complete}) =>
      survivable ? badge("Survivable", "good") : complete ? badge("Not survivable", "bad") : badge("Undecided", "warn"),
    Clusters: ({totals}) => showNumber(totals.lostClusters),
    "Would move": ({totals}) => showNumber(totals.moved),
    "No place": ({totals}) => showNumber(totals.missing),
    "Applications hit": ({totals}) => showNumber(totals.applications),
    "Cost per hour": ({cost}) => signed(cost.change),
  });
