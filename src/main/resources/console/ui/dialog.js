// Asks before a change is made, and tells how it went.
/** @import {Child} from "./dom.js" */
import {fill, h} from "./dom.js";
import {failure, notice} from "./widgets.js";

const TOAST_MILLIS = 5_000;

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} body what will follow, and any fields
 * @property {string} verb
 * @property {boolean} [dangerous]
 * @property {(fields: FormData) => Promise<string>} act makes the change, and says what was done
 */

/**
 * A refusal leaves the dialog open, with the cause and with what was typed.
 *
 * @param {Question} question
 */
export function confirmThen({title, body, verb, dangerous = false, act}) {
  const trouble = h("div", {hidden: true});
  const go = h("button", {class: dangerous ? "primary bad" : "primary"}, verb);
  const cancel = h("button", {type: "button", autofocus: dangerous, onclick: () => dialog.close()}, "Cancel");
  const form = h(
    "form",
    {class: "stack", onsubmit: submit},
    h("h2", {}, title),
    body,
    trouble,
    h("footer", {class: "row"}, cancel, go),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", {"aria-label": title}, form);
  dialog.addEventListener("close", () => dialog.remove());

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    go.disabled = true;
    try {
      toast(notice("good", await act(new FormData(form))));
      dialog.close();
    } catch (error) {
      if (!dialog.open) return toast(failure(error));
      trouble.hidden = false;
      fill(trouble, failure(error));
      go.disabled = false;
      cancel.focus();
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  // Else the caret stands before the present number, and typing 3 over a 1 gives 31.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

/** @param {HTMLElement} message */
export function toast(message) {
  document.querySelector(".toasts")?.append(message);
  setTimeout(() => message.remove(), TOAST_MILLIS);
}
