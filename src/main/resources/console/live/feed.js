// The one stream of events that a tab holds. It is read with fetch, because an EventSource cannot send a token.
/** @import {FleetEvent} from "../api/types.js" */
import {hasStatus, request} from "../api/client.js";
import {pause} from "./pause.js";

/** The server writes at least a comment every 5 s, so a stream this quiet is dead. */
const SILENCE_MILLIS = 15_000;
const LONGEST_RETRY_MILLIS = 5_000;
/** After a longer time out of view, reading the page again costs less than hearing all that was missed. */
const LONGEST_CATCH_UP_MILLIS = 60_000;

/**
 * @typedef {object} Listener
 * @property {(event: FleetEvent) => void} event
 * @property {() => void} gap changes may have gone unheard, so whatever was read before must be read again
 */

/** @type {Set<Listener>} */
const listeners = new Set();

/**
 * @param {AbortSignal} signal
 * @param {Listener} listener
 */
export function listen(signal, listener) {
  if (signal.aborted) return;
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
}

/**
 * Follows the feed until the signal aborts, resuming where it broke off. A hidden tab lets go of its stream, because
 * a browser opens only six connections to a host for all its tabs.
 *
 * @param {AbortSignal} signal
 * @param {(connected: boolean) => void} onConnection
 */
export function followFeed(signal, onConnection) {
  /** @type {number | undefined} */
  let after;
  let hiddenAt = 0;
  let inView = new AbortController();

  function followWhileInView() {
    inView.abort();
    inView = new AbortController();
    if (document.hidden) {
      hiddenAt = Date.now();
    } else {
      if (Date.now() - hiddenAt > LONGEST_CATCH_UP_MILLIS) after = undefined;
      void follow(AbortSignal.any([signal, inView.signal]));
    }
  }

  /** @param {AbortSignal} wanted */
  async function follow(wanted) {
    for (let failures = 0; !wanted.aborted; failures++) {
      try {
        for await (const line of linesAfter(after, wanted)) {
          if (line.startsWith(": after ")) {
            if (after === undefined) listeners.forEach((each) => each.gap());
            after = Number(line.slice(": after ".length));
            failures = 0;
            onConnection(true);
          } else if (line.startsWith("data: ")) {
            /** @type {FleetEvent} */
            const event = JSON.parse(line.slice("data: ".length));
            after = event.revision;
            listeners.forEach((each) => each.event(event));
          }
        }
      } catch (error) {
        if (hasStatus(error, 410)) after = undefined;
        else if (!wanted.aborted) onConnection(false);
      }
      await pause(Math.min(250 * 2 ** failures, LONGEST_RETRY_MILLIS), wanted);
    }
  }

  document.addEventListener("visibilitychange", followWhileInView, {signal});
  followWhileInView();
}

/**
 * @param {number | undefined} after
 * @param {AbortSignal} signal
 */
async function* linesAfter(after, signal) {
  const stream = new AbortController();
  const giveUpLater = () => setTimeout(() => stream.abort(), SILENCE_MILLIS);
  let timer = giveUpLater();
  try {
    const response = await request("events/stream", {query: {after}, signal: AbortSignal.any([signal, stream.signal])});
    if (!response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer);
      timer = giveUpLater();
      const lines = (unfinished + read.value).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
  } finally {
    clearTimeout(timer);
    stream.abort();
  }
}
