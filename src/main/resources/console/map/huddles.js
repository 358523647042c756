// Gathers clusters that would cover each other. So the number of markers follows the size of the map, not of the fleet.
/** @import {Named} from "../api/types.js" */
/** @import {Tone} from "../ui/tones.js" */
/** @import {Point} from "./camera.js" */

/**
 * A cluster, as a map is to show it.
 *
 * @typedef {object} Spot
 * @property {Named} named
 * @property {{city?: string, latitude?: number, longitude?: number}} [location]
 * @property {Tone} tone
 * @property {string} state the word for its tone
 * @property {string} detail
 * @property {number} [load] from 0 to 1
 */
/** @typedef {Spot & Point} Placed */
/** @typedef {Point & {first: Placed, spots: Placed[]}} Huddle */

/** In pixels. A large fleet has wider markers, and needs more air between them. */
const reachFor = (/** @type {number} */ count) => (count > 60 ? 50 : 25);

/**
 * Each spot joins a huddle within reach, or starts one. That does not depend on the view, so panning changes none.
 *
 * @param {Placed[]} spots
 * @param {number} scale
 */
export function huddlesOf(spots, scale) {
  const reach = reachFor(spots.length) / scale;
  /** @type {Map<number, Huddle[]>} */
  const cells = new Map();
  /** @type {Huddle[]} */
  const huddles = [];
  const rows = 1 << 14;
  const around = [0, -1, 1].flatMap((column) => [0, -1, 1].map((row) => column * rows + row));
  for (const spot of spots) {
    const cell = Math.floor(spot.x / reach) * rows + Math.floor(spot.y / reach);
    const isNear = (/** @type {Point} */ {x, y}) => (x - spot.x) ** 2 + (y - spot.y) ** 2 < reach ** 2;
    let near;
    for (const step of around) near ??= cells.get(cell + step)?.find(isNear);
    if (near) {
      near.spots.push(spot);
    } else {
      const huddle = {x: spot.x, y: spot.y, first: spot, spots: [spot]};
      huddles.push(huddle);
      cells.set(cell, [...(cells.get(cell) ?? []), huddle]);
    }
  }
  return huddles;
}

/**
 * The nearest huddle in a direction. One that is off to the side counts as farther.
 *
 * @param {Huddle[]} huddles
 * @param {Point} from
 * @param {Point} direction of length 1, or 0 for any
 */
export function nextHuddle(huddles, from, direction) {
  let best;
  let least = Infinity;
  for (const huddle of huddles) {
    const [dx, dy] = [huddle.x - from.x, huddle.y - from.y];
    if ((direction.x || direction.y) && dx * direction.x + dy * direction.y <= 0) continue;
    const cost = Math.hypot(dx, dy) + Math.abs(dx * direction.y - dy * direction.x);
    if (cost < least) [best, least] = [huddle, cost];
  }
  return best;
}

/** @type {Tone[]} */
const WORST_FIRST = ["bad", "warn", "busy", "good", "idle"];

/**
 * @param {Spot} one
 * @param {Spot} other
 */
export const worstFirst = (one, other) => WORST_FIRST.indexOf(one.tone) - WORST_FIRST.indexOf(other.tone);

/**
 * How many spots are in each state, the worst first.
 *
 * @param {Spot[]} spots
 */
export function tally(spots) {
  /** @type {Map<string, Spot & {count: number}>} */
  const states = new Map();
  for (const spot of spots) {
    const known = states.get(spot.state);
    if (known) known.count++;
    else states.set(spot.state, {...spot, count: 1});
  }
  return [...states.values()].sort(worstFirst);
}
