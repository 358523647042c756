/** @import {Workload} from "../api/types.js" */
/** @import {DetailPage} from "../shell/router.js" */
import {deleteButton} from "../actions/delete.js";
import {scaleButton} from "../actions/scale.js";
import {may} from "../api/session.js";
import {readiness, runOf} from "../lists/traits.js";
import {fill, h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {moment} from "../ui/times.js";
import {badge, card, table} from "../ui/widgets.js";
import {instancesCard} from "./instances-card.js";
import {detailLayout} from "./layout.js";
import {placementCard} from "./placement-card.js";

/** @type {DetailPage} */
export function workloadPage({signal}, named) {
  const versions = h("div");
  return detailLayout(signal, "workloads", named, {
    cards: [
      instancesCard(signal, "workloads", named),
      placementCard(signal, "workloads", named),
      card("Versions", versions),
    ],
    // A part of an application is changed through the application.
    actions: (workload) =>
      may("operator", named.namespace) &&
      !workload.status?.part && [
        (workload.spec.per ?? "fleet") === "fleet" && scaleButton(workload),
        deleteButton("workloads", named),
      ],
    about,
    show: (workload) => fill(versions, versionTable(workload)),
  });
}

/** @param {Workload} workload */
function about(workload) {
  const {metadata, spec, status: {part, job, lastFailure, rollout} = {}} = workload;
  return {
    [job ? "Succeeded" : "Ready"]: readiness(workload).gauge(),
    Application: part && linkTo("applications", {namespace: metadata.namespace, name: part.application}),
    Runs: h("code", {}, runOf(spec.run)),
    "One for each": spec.per !== "fleet" && spec.per,
    Autoscaled: spec.autoscale && `from ${spec.autoscale.min ?? 1} to ${spec.autoscale.max}`,
    CPU: spec.resources?.cpu,
    Memory: spec.resources?.memory,
    Ports: spec.run.ports?.map(({name, port}) => (port ? `${name} (${port})` : name)).join(", "),
    Failover: spec.failover?.mode,
    Rollout: rollout?.stalled ? badge("Stalled") : rollout?.paused && badge("Paused"),
    "Last failure": lastFailure && [moment(lastFailure.time), " ", lastFailure.message],
  };
}

/** @param {Workload} workload */
function versionTable({spec, status: {version = 1, stableVersion, history = []} = {}}) {
  const earlier = history.filter(({number}) => number !== version).sort((one, other) => other.number - one.number);
  const rows = [{number: version, run: spec.run, resources: spec.resources}, ...earlier].map(
    ({number, run, resources}) => [
      [
        number,
        " ",
        number === version && badge("Current", "busy"),
        " ",
        number === stableVersion && badge("Stable", "good"),
      ],
      h("code", {}, runOf(run)),
      resources?.cpu,
      resources?.memory,
    ],
  );
  return table(["Version", "Runs", "CPU", "Memory"], rows);
}
