// Applies documents, but only the very text whose plan is on show.
/** @import {Schemas} from "../api/types.js" */
/** @import {Page} from "../shell/router.js" */
import {post} from "../api/client.js";
import {draft, may} from "../api/session.js";
import {fill, h} from "../ui/dom.js";
import {card, empty, failure, heading, loading} from "../ui/widgets.js";
import {appliedView, planView} from "./outcome.js";

const EXAMPLE = `apiVersion: muster/v1
kind: Workload
metadata: {name: web}
spec:
  replicas: 3
  run:
    container: {image: "nginx:1.27"}
  resources: {cpu: 500m, memory: 256Mi}`;

/** @type {Page} */
export function applyPage({signal}) {
  if (!may("operator")) return empty("This token cannot apply", "It takes an operator or an admin.");
  const text = h(
    "textarea",
    {"aria-label": "YAML or JSON", placeholder: EXAMPLE, spellcheck: "false", wrap: "off", oninput: edited},
    draft.text,
  );
  const file = h("input", {
    type: "file",
    accept: ".yaml,.yml,.json",
    multiple: true,
    hidden: true,
    onchange: openFiles,
  });
  const planButton = h("button", {onclick: plan}, "Plan");
  const applyButton = h("button", {class: "primary", onclick: apply}, "Apply");
  const outcome = h("div", {tabindex: -1, class: "outcome"});
  let planning = new AbortController();

  function edited() {
    planning.abort();
    draft.text = text.value;
    planButton.disabled = !text.value.trim();
    applyButton.disabled = true;
    fill(
      outcome,
      h(
        "div",
        {class: "card"},
        empty("No plan yet", "Plan shows what would change and where instances would start. It changes nothing."),
      ),
    );
  }

  async function openFiles() {
    try {
      const texts = await Promise.all([...(file.files ?? [])].map((each) => each.text()));
      if (signal.aborted) return;
      if (texts.length > 0) text.value = texts.join("\n---\n");
      edited();
    } catch (error) {
      fill(outcome, failure(error));
    }
    file.value = "";
  }

  async function plan() {
    planning.abort();
    planning = new AbortController();
    const wanted = AbortSignal.any([signal, planning.signal]);
    applyButton.disabled = true;
    fill(outcome, loading());
    try {
      /** @type {Schemas["Plan"]} */
      const planned = await post("plan", text.value, {signal: wanted});
      fill(outcome, planView(planned));
      applyButton.disabled = !planned.items.some(({result}) => result === "created" || result === "changed");
    } catch (error) {
      if (!wanted.aborted) fill(outcome, failure(error));
    }
  }

  async function apply() {
    outcome.focus();
    applyButton.disabled = planButton.disabled = text.readOnly = true;
    try {
      // A 409 says that some documents were refused. The others were taken, and the answer lists them all.
      fill(outcome, appliedView(await post("apply", text.value, {accept: 409})));
    } catch (error) {
      fill(outcome, failure(error));
    }
    planButton.disabled = text.readOnly = false;
  }

  edited();
  const buttons = h("div", {class: "row"}, file, h("button", {onclick: () => file.click()}, "Open files…"));
  const editor = card("Documents", [text, h("footer", {class: "row padded"}, planButton, applyButton)], buttons);
  return h("div", {class: "stack"}, heading("Apply"), h("div", {class: "columns apply"}, editor, outcome));
}
