// A live copy of a list: read whole once, then mended where events touch it.
/** @import {FleetEvent, Named, Plural, Resources} from "../api/types.js" */
import {get, hasStatus, pathOf} from "../api/client.js";
import {may} from "../api/session.js";
import {keyOf, touched} from "./touched.js";
import {watch} from "./watch.js";

const PAGE = 5_000;
/** About how many items of a list cost as much as one request of its own. */
const ITEMS_PER_REQUEST = 100;
const MOST_SINGLE_READS = 50;
/** Some figures change with no event, so a list is also read whole now and then: the longer it is, the more rarely. */
const RELIST_MILLIS = {least: 10_000, perItem: 6};

/**
 * @template T
 * @typedef {object} ListWatch
 * @property {(items: T[]) => void} show
 * @property {(error: unknown) => void} fail
 * @property {Record<string, string>} [query] narrows the list on the server
 * @property {(item: T) => boolean} [keep] narrows it here, and must be at least as strict as the query
 * @property {(event: FleetEvent) => boolean} [when] passes over events that cannot be about the narrowed list
 */

/**
 * @template {Plural} P
 * @param {AbortSignal} signal
 * @param {P} plural
 * @param {ListWatch<Resources[P]>} watched
 */
export function watchList(signal, plural, {show, fail, query, keep = () => true, when = () => true}) {
  /** @type {Map<string, Resources[P]>} */
  let items = new Map();
  /** @type {Map<string, Named>} */
  const changed = new Map();
  let relistAt = 0;

  async function readAll() {
    /** @type {typeof items} */
    const all = new Map();
    /** @type {string | undefined} */
    let cursor;
    do {
      /** @type {{items: Resources[P][], next?: string}} */
      const page = await get(plural, {query: {...query, limit: PAGE, cursor}, signal});
      for (const item of page.items) if (keep(item)) all.set(keyOf(item.metadata), item);
      cursor = page.next;
      if (cursor && items.size === 0) show([...all.values()]);
    } while (cursor);
    items = all;
  }

  /** @param {Named} named */
  async function readOne(named) {
    try {
      /** @type {Resources[P]} */
      const item = await get(pathOf(plural, named), {signal});
      if (keep(item)) items.set(keyOf(named), item);
      else items.delete(keyOf(named));
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      items.delete(keyOf(named));
    }
  }

  async function load() {
    const due = [...changed.values()];
    changed.clear();
    if (Date.now() >= relistAt || due.length > Math.min(1 + items.size / ITEMS_PER_REQUEST, MOST_SINGLE_READS)) {
      relistAt = Date.now() + RELIST_MILLIS.least + RELIST_MILLIS.perItem * items.size;
      await readAll();
    } else {
      await Promise.all(due.map(readOne));
    }
    return [...items.values()];
  }

  watch(signal, {
    load,
    show,
    fail(error) {
      relistAt = 0;
      fail(error);
    },
    gap: () => (relistAt = 0),
    when(event) {
      const named = touched(plural, event);
      if (!named || !when(event) || !may("viewer", named.namespace)) return false;
      // Past this many, the list is read whole anyway.
      if (changed.size <= MOST_SINGLE_READS) changed.set(keyOf(named), named);
      return true;
    },
  });
}
