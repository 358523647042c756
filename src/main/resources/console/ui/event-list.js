// The latest events, of the fleet or of one resource.
/** @import {FleetEvent, Named, Schemas} from "../api/types.js" */
import {get} from "../api/client.js";
import {pluralOf} from "../live/touched.js";
import {watch} from "../live/watch.js";
import {fill, h} from "./dom.js";
import {linkTo} from "./links.js";
import {moment} from "./times.js";
import {toneOf} from "./tones.js";
import {empty, failIn, loading} from "./widgets.js";

const LATEST = 50;

/**
 * @param {AbortSignal} signal
 * @param {Named & {kind: FleetEvent["kind"]}} [subject]
 */
export function eventList(signal, subject) {
  const element = h("div", {class: "events"}, loading());
  const list = h("ol");
  watch(signal, {
    /** @returns {Promise<Schemas["EventList"]>} */
    load: () => get("events", {query: {...subject, limit: LATEST}, signal}),
    when: ({kind, namespace, name}) =>
      !subject || (kind === subject.kind && namespace === subject.namespace && name === subject.name),
    everyMillis: 600_000,
    show({items}) {
      fill(
        list,
        items.toReversed().map((event) => entry(event, !subject)),
      );
      if (items.length === 0) fill(element, empty("No events", "None is on record."));
      else if (!list.parentNode) fill(element, list);
    },
    fail: failIn(element),
  });
  return element;
}

/**
 * @param {FleetEvent} event
 * @param {boolean} named whether to say what it is about
 */
function entry({time, type, kind, namespace, name, actor, message}, named) {
  const plural = pluralOf(kind);
  const words = type.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return h(
    "li",
    {},
    moment(time),
    h("span", {class: `dot ${toneOf(type)}`}),
    h(
      "p",
      {},
      h("strong", {}, words),
      named && name && (plural ? linkTo(plural, {namespace, name}) : h("span", {}, name)),
      h("span", {class: "muted"}, message, actor !== "muster" && ` By ${actor}.`),
    ),
  );
}
