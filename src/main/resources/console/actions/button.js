/** @import {Question} from "../ui/dialog.js" */
import {confirmThen} from "../ui/dialog.js";
import {h} from "../ui/dom.js";

/**
 * A button that asks first.
 *
 * @param {Omit<Question, "body"> & {body: () => Question["body"]}} question
 * @param {Record<string, string | number | undefined>} [attributes]
 */
export function actionButton(question, attributes) {
  const ask = () => confirmThen({...question, body: question.body()});
  return h("button", {class: question.dangerous && "danger", ...attributes, onclick: ask}, question.verb);
}

/** @param {string} text */
export const forceBox = (text) => h("label", {}, h("input", {type: "checkbox", name: "force"}), text);
