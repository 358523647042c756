/** @import {Named, Plural} from "../api/types.js" */
import {pathOf, request} from "../api/client.js";
import {h} from "../ui/dom.js";
import {actionButton, forceBox} from "./button.js";

/** @type {Record<Plural, string>} */
const CONSEQUENCES = {
  clusters: "It is drained, and unregistered once it is empty. If Muster built it, its machines are deleted too.",
  workloads: "All its instances are stopped. This cannot be undone.",
  instances: "It is stopped, and its workload starts another in its place.",
  applications: "All its parts are stopped. This cannot be undone.",
};

/**
 * @param {Plural} plural
 * @param {Named} named
 */
export function deleteButton(plural, named) {
  return actionButton({
    verb: "Delete",
    title: `Delete ${named.name}?`,
    dangerous: true,
    body: () => [h("p", {}, CONSEQUENCES[plural]), forceBox("Do not wait for instances to confirm their stop")],
    async act(fields) {
      const {status} = await request(pathOf(plural, named), {
        method: "DELETE",
        query: {force: fields.has("force") || undefined},
      });
      return status === 202 ? `${named.name} is being deleted.` : `${named.name} is deleted.`;
    },
  });
}
