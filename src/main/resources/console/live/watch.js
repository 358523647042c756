// Keeps something current by reading it again after events, at a pace that a busy fleet cannot raise.
/** @import {FleetEvent} from "../api/types.js" */
import {listen} from "./feed.js";
import {pause} from "./pause.js";

const SHORTEST_REST_MILLIS = 400;
const RETRY_MILLIS = 3_000;
/** After a read, the server is left alone for this many times as long as the read took. */
const REST_FACTOR = 4;

/**
 * @template T
 * @typedef {object} Watch
 * @property {() => Promise<T>} load
 * @property {(value: T) => void} show
 * @property {(error: unknown) => void} fail the read is tried again by itself
 * @property {(event: FleetEvent) => boolean} [when] whether the event calls for a read; without it, none does
 * @property {() => void} [gap] called when events may have been missed
 * @property {number} [everyMillis] how often to read with no event, since some figures change without one
 */

/**
 * Reads at once, and again until the signal aborts. One read runs at a time, and none while the tab is hidden.
 *
 * @template T
 * @param {AbortSignal} signal
 * @param {Watch<T>} watched
 * @returns {() => void} asks for another read
 */
export function watch(signal, {load, show, fail, when, gap, everyMillis = 10_000}) {
  let stale = new AbortController();
  const refresh = () => stale.abort();
  listen(signal, {
    event: (event) => when?.(event) && refresh(),
    gap() {
      gap?.();
      refresh();
    },
  });
  document.addEventListener("visibilitychange", refresh, {signal});
  signal.addEventListener("abort", refresh);

  /** @returns {Promise<number>} how long the result will do if nothing happens */
  async function read() {
    try {
      const value = await load();
      if (!signal.aborted) show(value);
      return everyMillis;
    } catch (error) {
      if (!signal.aborted) fail(error);
      return RETRY_MILLIS;
    }
  }

  async function run() {
    for (let first = true; !signal.aborted; first = false) {
      stale = new AbortController();
      const began = performance.now();
      const lasts = first || !document.hidden ? await read() : everyMillis;
      const rest = Math.max(SHORTEST_REST_MILLIS, REST_FACTOR * (performance.now() - began));
      await Promise.all([pause(rest, signal), pause(lasts, stale.signal)]);
    }
  }

  void run();
  return refresh;
}
