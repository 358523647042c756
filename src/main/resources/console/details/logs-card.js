/** @import {Named} from "../api/types.js" */
import {pathOf, request} from "../api/client.js";
import {watch} from "../live/watch.js";
import {fill, h} from "../ui/dom.js";
import {showNumber} from "../ui/quantities.js";
import {card, empty, failIn, loading} from "../ui/widgets.js";

const LENGTHS = [200, 1_000, 10_000];

/**
 * The end of an instance's output. It keeps to the last line, unless the reader has scrolled away from there.
 *
 * @param {AbortSignal} signal
 * @param {Named} named
 */
export function logsCard(signal, named) {
  const state = h("div", {}, loading());
  const text = h("pre", {class: "text logs", tabindex: 0, hidden: true});
  const lines = h(
    "select",
    {"aria-label": "Lines"},
    LENGTHS.map((value) => h("option", {value}, `Last ${showNumber(value)} lines`)),
  );
  const refresh = watch(signal, {
    load: async () =>
      (await request(`${pathOf("instances", named)}/logs`, {query: {lines: lines.value}, signal})).text(),
    everyMillis: 3_000,
    show(output) {
      const atEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 8;
      text.hidden = !output;
      fill(text, output);
      fill(state, !output && empty("No output", "The instance has written nothing yet."));
      if (atEnd) requestAnimationFrame(() => (text.scrollTop = text.scrollHeight));
    },
    fail: failIn(state),
  });
  lines.addEventListener("change", refresh);
  return card("Logs", [state, text], lines);
}
