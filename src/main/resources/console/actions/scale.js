/** @import {Workload} from "../api/types.js" */
import {pathOf, post} from "../api/client.js";
import {h} from "../ui/dom.js";
import {counted} from "../ui/quantities.js";
import {actionButton} from "./button.js";

/** @param {Workload} workload */
export function scaleButton({metadata, spec}) {
  const now = spec.replicas ?? 1;
  return actionButton(
    {
      verb: "Scale",
      title: `Scale ${metadata.name}`,
      body: () => [
        h(
          "p",
          {},
          `It is set to ${counted(now, "replica")}.`,
          spec.autoscale && " The autoscaler may change the number again.",
        ),
        h("label", {}, "Replicas", h("input", {type: "number", name: "replicas", min: 0, required: true, value: now})),
      ],
      async act(fields) {
        const replicas = Number(fields.get("replicas"));
        await post(`${pathOf("workloads", metadata)}/scale`, {replicas});
        return `${metadata.name} is set to ${counted(replicas, "replica")}.`;
      },
    },
    // The number also tells `fill` that the button from before asks an outdated question.
    {title: `Now ${counted(now, "replica")}`},
  );
}
