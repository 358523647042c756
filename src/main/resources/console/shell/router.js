// Shows the page that the address names, as in #/clusters/default/ams-1 or #/instances?phase=Failed.
/** @import {Named} from "../api/types.js" */
import {h} from "../ui/dom.js";
import {empty} from "../ui/widgets.js";
import {SECTIONS} from "./sections.js";

/**
 * @typedef {object} Visit
 * @property {AbortSignal} signal aborts when the user leaves the page
 * @property {URLSearchParams} query
 */
/** @typedef {(visit: Visit) => HTMLElement} Page */
/** @typedef {(visit: Visit, named: Named) => HTMLElement} DetailPage */

/**
 * @param {AbortSignal} signal
 * @param {(page: HTMLElement, section: string) => void} show
 */
export function route(signal, show) {
  let visit = new AbortController();
  function go() {
    visit.abort();
    visit = new AbortController();
    const [, path = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
    const [first = "", namespace, name] = path.split("/").map(decoded);
    // Dots alone are no name, and in the path of a request they would lead to another resource.
    const misleads = [namespace, name].some((step) => step === "." || step === "..");
    const section = misleads ? undefined : SECTIONS.find((each) => each.path === first);
    const context = {signal: visit.signal, query: new URLSearchParams(query)};
    const page = name ? section?.detail?.(context, {namespace, name}) : section?.page(context);
    document.title = [name, section?.title, "Muster"].filter(Boolean).join(" · ");
    show(page ?? empty("There is no such page", h("a", {href: "#/"}, "Go to the overview")), first);
  }
  addEventListener("hashchange", go, {signal});
  signal.addEventListener("abort", () => visit.abort());
  go();
}

/** @param {string} segment */
function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
