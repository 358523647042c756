// What an apply would do, and what it did.
/** @import {Schemas} from "../api/types.js" */
import {ApiError} from "../api/client.js";
import {pluralOf} from "../live/touched.js";
import {h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {counted, showNumber} from "../ui/quantities.js";
import {toneOf} from "../ui/tones.js";
import {badge, card, failure, notice, table} from "../ui/widgets.js";

const INTENTS = {created: "Create", changed: "Change", unchanged: "Unchanged", refused: "Refused"};
const RESULTS = {created: "Created", changed: "Changed", unchanged: "Unchanged", refused: "Refused"};

/** @param {Schemas["Plan"]} plan */
export function planView({items, starts, stops, waiting, warnings = []}) {
  /**
   * @param {Schemas["PlanInstances"][]} groups
   * @param {HTMLElement} label
   */
  const rows = (groups, label) =>
    groups.map(({workload, cluster, count}) => [label.cloneNode(true), workload, cluster, showNumber(count)]);
  const moves = [...rows(starts, badge("Start", "good")), ...rows(stops, badge("Stop", "warn"))];
  const notes = [
    ...waiting.map(({workload, code, reason}) =>
      notice("warn", h("strong", {}, workload), ` would wait: ${reason ?? code}`),
    ),
    ...warnings.map((warning) => notice("warn", warning)),
  ];
  return card(
    "Plan",
    [
      h(
        "ul",
        {class: "documents"},
        items.map((item) => entry(item, INTENTS, item.name)),
      ),
      moves.length > 0 && table(["Instances", "Workload", "Cluster", "Count"], moves),
      notes.length > 0 && h("div", {class: "stack padded"}, notes),
    ],
    h("span", {class: "muted"}, `${counted(total(starts), "instance")} to start, ${showNumber(total(stops))} to stop`),
  );
}

/** @param {Schemas["Applied"]} applied */
export function appliedView({items, warnings = []}) {
  const entries = items.map((item) => {
    const plural = pluralOf(item.kind);
    return entry(item, RESULTS, plural && item.result !== "refused" ? linkTo(plural, item) : item.name);
  });
  return card("Applied", [
    h("ul", {class: "documents"}, entries),
    warnings.length > 0 &&
      h(
        "div",
        {class: "stack padded"},
        warnings.map((warning) => notice("warn", warning)),
      ),
  ]);
}

/** @param {Schemas["PlanInstances"][]} groups */
const total = (groups) => groups.reduce((sum, {count}) => sum + count, 0);

/**
 * @param {Schemas["PlanItem"]} item
 * @param {typeof RESULTS} words
 * @param {Node | string} name
 */
function entry({kind, namespace, result, differences = [], warnings = [], problem}, words, name) {
  return h(
    "li",
    {},
    h(
      "div",
      {class: "row"},
      badge(words[result], toneOf(result)),
      h("strong", {}, name),
      h("span", {class: "muted"}, kind, namespace && ` in ${namespace}`),
    ),
    differences.map(({path, from, to}) =>
      h(
        "code",
        {},
        `${path}: `,
        from !== undefined && [h("del", {class: "bad"}, from), " "],
        to !== undefined && h("ins", {class: "good"}, to),
      ),
    ),
    warnings.map((warning) => notice("warn", warning)),
    problem && failure(new ApiError(problem.status, problem)),
  );
}
