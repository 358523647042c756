// The one stream of events that a tab holds. It is read with fetch, because an EventSource cannot send a token.
/** @import {FleetEvent} from "../api/types.js" */
import {hasStatus, request} from "../api/client.js";
import {pause} from "./pause.js";

/** The server writes at least a comment every 5 s, so a stream this quiet is dead. */
const SILENCE_MILLIS = 15_000;
const LONGEST_RETRY_MILLIS = 5_000;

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
 * Follows the feed until the signal aborts, resuming where it broke off.
 *
 * @param {AbortSignal} signal
 * @param {(connected: boolean) => void} onConnection
 */
export async function followFeed(signal, onConnection) {
  /** @type {number | undefined} */
  let after;
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      for await (const line of linesAfter(after, signal)) {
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
      else onConnection(false);
    }
    await pause(Math.min(250 * 2 ** failures, LONGEST_RETRY_MILLIS), signal);
  }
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
