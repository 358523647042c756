// Draws what moves between clusters, as arrows between their huddles.
/** @import {Named} from "../api/types.js" */
/** @import {Camera, Point} from "./camera.js" */
/** @import {Huddle} from "./huddles.js" */
import {keyOf} from "../live/touched.js";
import {svg} from "../ui/dom.js";
import {radiusOf} from "./markers.js";

/** @typedef {{from: Named, to: Named, count: number}} Flow */
/** @typedef {{from: Huddle, to: Huddle, count: number}} Route */

const MOST_ARROWS = 80;
const MOST_COUNTS = 12;

/**
 * The largest flows between huddles. One within a huddle shows only when zooming has parted its ends.
 *
 * @param {Flow[]} flows
 * @param {Huddle[]} huddles
 */
export function routesOf(flows, huddles) {
  if (flows.length === 0) return [];
  const homes = new Map(huddles.flatMap((huddle) => huddle.spots.map((spot) => [keyOf(spot.named), huddle])));
  /** @type {Map<string, Route>} */
  const routes = new Map();
  for (const flow of flows) {
    const [from, to] = [homes.get(keyOf(flow.from)), homes.get(keyOf(flow.to))];
    if (!from || !to || from === to) continue;
    const key = `${keyOf(from.first.named)} ${keyOf(to.first.named)}`;
    routes.set(key, {from, to, count: flow.count + (routes.get(key)?.count ?? 0)});
  }
  return [...routes.values()].sort((one, other) => other.count - one.count).slice(0, MOST_ARROWS);
}

/**
 * @param {Route[]} routes the largest first
 * @param {Camera} camera
 */
export const arrows = (routes, camera) =>
  routes.map(({from, to, count}) => {
    const [a, b] = [camera.toScreen(from), camera.toScreen(to)];
    const bow = b.x < a.x ? -0.22 : 0.22;
    const bend = {x: (a.x + b.x) / 2 + (b.y - a.y) * bow, y: (a.y + b.y) / 2 - (b.x - a.x) * bow};
    const [start, end] = [towards(a, bend, radiusOf(from) - 2), towards(b, bend, radiusOf(to) + 5)];
    const angle = (Math.atan2(b.y - bend.y, b.x - bend.x) * 180) / Math.PI;
    const middle = {x: (start.x + 2 * bend.x + end.x) / 4, y: (start.y + 2 * bend.y + end.y) / 4};
    const hasRoom = routes.length <= MOST_COUNTS && Math.hypot(b.x - a.x, b.y - a.y) > 70;
    return svg(
      "g",
      {class: "flow"},
      svg("path", {
        class: "way",
        d: `M${start.x} ${start.y}Q${bend.x} ${bend.y} ${end.x} ${end.y}`,
        "stroke-width": 1.2 + (1.8 * count) / (routes[0]?.count ?? count),
      }),
      svg("path", {class: "head", d: "M6 0l-10 5v-10Z", transform: `translate(${end.x} ${end.y}) rotate(${angle})`}),
      hasRoom && svg("text", {class: "name", x: middle.x, y: middle.y - 10}, count),
    );
  });

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function towards(from, to, distance) {
  const share = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return {x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share};
}
