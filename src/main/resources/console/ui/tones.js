/** @typedef {"good" | "busy" | "warn" | "bad" | "idle"} Tone */

/** @type {[Tone, RegExp][]} */
const ENDINGS = [
  ["bad", /(Down|Unreachable|Failed|FailedOver|Lost|Crashed|Stalled|Abandoned|refused)$/],
  ["warn", /(Degraded|Unavailable|Inactive|Cordoned|Draining|Held|Paused|Detached|StraysFound|NotReady)$/],
  ["good", /(Ready|Running|Active|Succeeded|Finished|Attached|Adopted|created)$/],
  ["busy", /(Pending|Provisioning|Progressing|Scheduled|Starting|Scaled|Advanced|changed)$/],
];

/**
 * How a phase or an event's type should look. Types end in the phase that they lead to, so one rule serves both.
 *
 * @param {string | undefined} word
 * @returns {Tone}
 */
export const toneOf = (word = "") =>
  word === "unchanged" ? "idle" : (ENDINGS.find(([, ending]) => ending.test(word))?.[0] ?? "idle");
