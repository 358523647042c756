// Picks a part of the fleet, from what its clusters say of themselves.
/** @import {Cluster} from "../api/types.js" */
import {keyOf} from "../live/touched.js";
import {fill, h} from "../ui/dom.js";

/**
 * @typedef {object} Choices
 * @property {(event: string, selector: string, besides: boolean) => void} rehearse
 * @property {(by: string) => void} rank
 */

/**
 * @param {Choices} on
 * @param {string} preferred the grouping to offer first
 */
export function questionForm(on, preferred) {
  /** @type {Map<string, Set<string>>} */
  let groupings = new Map();
  const event = h(
    "select",
    {"aria-label": "What happens"},
    h("option", {value: "lose"}, "lose"),
    h("option", {value: "drain"}, "drain"),
  );
  const by = h("select", {"aria-label": "Grouping", onchange: offerValues});
  const value = h("select", {"aria-label": "Which", required: true});
  const rehearse = (/** @type {boolean} */ besides) => on.rehearse(event.value, `${by.value}=${value.value}`, besides);
  const also = h(
    "button",
    {type: "button", title: "Add it to what is rehearsed", onclick: () => rehearse(true)},
    "As well",
  );
  const rank = h("button", {type: "button", onclick: () => on.rank(by.value)}, "Rank each");
  const fields = h(
    "fieldset",
    {class: "row", disabled: true},
    h("strong", {}, "What if we"),
    event,
    by,
    value,
    h("button", {class: "primary"}, "Rehearse"),
    also,
    rank,
  );

  function offerValues() {
    offer(value, groupings.get(by.value) ?? [], value.value);
    rank.textContent = `Rank each ${by.value.replace("label:", "")}`;
  }

  /** @param {Event} submission */
  function submit(submission) {
    submission.preventDefault();
    rehearse(false);
  }

  return {
    element: h("form", {class: "question", onsubmit: submit}, fields),
    also,
    /**
     * Shows a question that was asked some other way, if the form can say it.
     *
     * @param {string} happening
     * @param {string} selector
     */
    follow(happening, selector) {
      const [grouping = "", named = ""] = selector.split("=");
      const which = grouping === "cluster" && !named.includes("/") ? `default/${named}` : named;
      if (!groupings.get(grouping)?.has(which)) return;
      [event.value, by.value] = [happening, grouping];
      offerValues();
      value.value = which;
    },
    /** @param {Cluster[]} clusters */
    show(clusters) {
      groupings = groupingsOf(clusters);
      fields.disabled = clusters.length === 0;
      offer(by, groupings.keys(), by.value || preferred);
      offerValues();
    },
  };
}

/**
 * A list that is open closes if its options are touched, so they are left alone unless they differ.
 *
 * @param {HTMLSelectElement} select
 * @param {Iterable<string>} choices
 * @param {string} kept
 */
function offer(select, choices, kept) {
  const values = [...choices].sort();
  const {options} = select;
  if (values.length === options.length && values.every((value, i) => options[i]?.value === value)) return;
  fill(
    select,
    values.map((value) => h("option", {value}, value)),
  );
  if (values.includes(kept)) select.value = kept;
}

/** @param {Cluster[]} clusters */
function groupingsOf(clusters) {
  /** @type {Map<string, Set<string>>} */
  const groupings = new Map();
  /** @type {(by: string, value: string | undefined) => void} */
  const note = (by, value) => {
    if (value) groupings.set(by, (groupings.get(by) ?? new Set()).add(value));
  };
  for (const {metadata, spec} of clusters) {
    note("cluster", keyOf(metadata));
    note("region", spec.region);
    note("operator", spec.operator);
    note("country", spec.location?.country);
    note("provider", spec.provider);
    for (const zone of spec.zones ?? []) note("zone", zone);
    for (const [key, value] of Object.entries(metadata.labels ?? {})) note(`label:${key}`, value);
  }
  return groupings;
}
