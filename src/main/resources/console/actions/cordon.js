/** @import {Cluster} from "../api/types.js" */
import {pathOf, post} from "../api/client.js";
import {h} from "../ui/dom.js";
import {actionButton, forceBox} from "./button.js";

/**
 * Cordon, drain and their opposites, as far as they make sense now.
 *
 * @param {Cluster} cluster
 * @param {string} [node] without it, they are for the whole cluster
 */
export function cordonButtons({metadata, status}, node) {
  const cordon = status?.cordons?.find((each) => each.node === node);
  const subject = node ? `${node} of ${metadata.name}` : metadata.name;
  const deleting = !node && status?.deleting;

  /**
   * @param {string} verb
   * @param {{action: string, text: string, done: string, force?: string, cancel?: true}} request
   */
  const button = (verb, {action, text, done, force, cancel}) =>
    actionButton(
      {
        verb,
        title: `${verb} ${subject}?`,
        body: () => [h("p", {}, text), force && forceBox(force)],
        async act(fields) {
          await post(`${pathOf("clusters", metadata)}/${action}`, {
            node,
            cancel,
            force: fields.has("force") || undefined,
          });
          return `${subject} ${done}.`;
        },
      },
      node ? {class: "small", "aria-label": `${verb} ${node}`} : {},
    );

  return [
    cordon || deleting
      ? button("Uncordon", {
          action: "uncordon",
          text: `It takes new instances again${deleting ? ", and its deletion is called off" : ""}.`,
          done: "is open again",
        })
      : button("Cordon", {
          action: "cordon",
          text: "It takes no new instances. Those that run there stay.",
          done: "is cordoned",
        }),
    !deleting &&
      (cordon?.draining
        ? button("Stop draining", {
            action: "drain",
            cancel: true,
            text: "No more instances are moved. It stays cordoned.",
            done: "is no longer drained",
          })
        : button("Drain", {
            action: "drain",
            text: "It is cordoned, and its instances move elsewhere. If some could not leave, nothing changes and you are told why.",
            force: "Move what can leave, and let the rest run",
            done: "is draining",
          })),
  ];
}
