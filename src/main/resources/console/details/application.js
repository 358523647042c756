/** @import {Application} from "../api/types.js" */
/** @import {DetailPage} from "../shell/router.js" */
import {deleteButton} from "../actions/delete.js";
import {may} from "../api/session.js";
import {dependencyGraph} from "../graph/dependency-graph.js";
import {partsOf} from "../lists/traits.js";
import {fill, h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {moment} from "../ui/times.js";
import {badge, card, empty, table} from "../ui/widgets.js";
import {detailLayout} from "./layout.js";

/** @type {DetailPage} */
export function applicationPage({signal}, named) {
  const graph = dependencyGraph();
  const parts = h("div");
  return detailLayout(signal, "applications", named, {
    cards: [card("Dependencies", graph), card("Components", parts)],
    actions: () => may("operator", named.namespace) && deleteButton("applications", named),
    about: (application) => ({
      Description: application.spec.description,
      Active: partsOf(application).gauge(),
      Update: application.status?.updating && badge("Under way", "busy"),
    }),
    show(application) {
      graph.show(application);
      fill(parts, componentTable(application));
    },
  });
}

/** @param {Application} application */
function componentTable({metadata, status}) {
  const rows = (status?.parts ?? [])
    .filter(({kind}) => kind === "Component")
    .map(({id, phase, workload, since, reason}) => [
      id,
      badge(phase),
      workload && linkTo("workloads", {namespace: metadata.namespace, name: workload}),
      moment(since),
      h("span", {class: "muted"}, reason),
    ]);
  return rows.length > 0
    ? table(["Component", "Phase", "Workload", "Since", "Reason"], rows)
    : empty("No components", "None has been made yet.");
}
