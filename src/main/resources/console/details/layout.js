// What every detail page has: the resource kept live, its heading and actions, its facts, its history and its document.
/** @import {Named, Plural, Resources} from "../api/types.js" */
/** @import {Child} from "../ui/dom.js" */
import {get, hasStatus, pathOf} from "../api/client.js";
import {LISTINGS} from "../lists/listings.js";
import {standing} from "../lists/traits.js";
import {concerns, KINDS} from "../live/touched.js";
import {watch} from "../live/watch.js";
import {fill, h} from "../ui/dom.js";
import {eventList} from "../ui/event-list.js";
import {moment} from "../ui/times.js";
import {toneOf} from "../ui/tones.js";
import {card, chips, empty, facts, failure, loading, notice} from "../ui/widgets.js";

/**
 * @template T
 * @typedef {object} Details
 * @property {Child} cards the wide column
 * @property {(resource: T) => Child} actions
 * @property {(resource: T) => Record<string, Child>} about
 * @property {(resource: T) => void} [show] brings the cards up to date
 */

/**
 * @template {Plural} P
 * @param {AbortSignal} signal
 * @param {P} plural
 * @param {Named} named
 * @param {Details<Resources[P]>} details
 */
export function detailLayout(signal, plural, named, {cards, actions, about, show}) {
  const {title, noun} = LISTINGS[plural];
  const phase = h("span");
  const buttons = h("div", {class: "row"});
  const state = h("div", {}, loading());
  const summary = h("div");
  const source = h("pre", {class: "text", tabindex: 0});
  const content = h(
    "div",
    {class: "columns", hidden: true},
    h("div", {class: "stack"}, cards),
    h(
      "div",
      {class: "stack"},
      card("About", summary),
      card("History", eventList(signal, {...named, kind: KINDS[plural]})),
      h("details", {class: "card"}, h("summary", {}, "Document"), source),
    ),
  );

  /** @param {Child} message */
  function say(message) {
    state.hidden = !message;
    fill(state, message);
  }

  watch(signal, {
    /** @returns {Promise<Resources[P]>} */
    load: () => get(pathOf(plural, named), {signal}),
    when: (event) => concerns(event, plural, named),
    show(resource) {
      const {metadata, status} = resource;
      content.hidden = false;
      say(status?.reason && notice(toneOf(status.phase), status.reason));
      fill(phase, standing(resource));
      fill(buttons, actions(resource));
      fill(
        summary,
        facts({
          ...about(resource),
          Labels: chips(metadata.labels),
          Annotations: chips(metadata.annotations),
          Created: moment(metadata.createdAt),
        }),
      );
      fill(source, JSON.stringify(resource, null, 2));
      show?.(resource);
    },
    fail(error) {
      if (!hasStatus(error, 404)) return say(failure(error));
      content.hidden = true;
      fill(phase);
      fill(buttons);
      say(
        h(
          "div",
          {class: "card"},
          empty(
            `There is no such ${noun}`,
            "It may have been deleted. ",
            h("a", {href: `#/${plural}`}, `See all ${plural}`),
          ),
        ),
      );
    },
  });

  const trail = h("p", {class: "trail muted"}, h("a", {href: `#/${plural}`}, title), " / ", named.namespace);
  const name = h("div", {}, trail, h("div", {class: "row"}, h("h1", {}, named.name), phase));
  return h("div", {class: "stack"}, h("header", {class: "heading"}, name, buttons), state, content);
}
