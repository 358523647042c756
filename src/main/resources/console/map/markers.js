// Draws huddles and their names, in pixels.
/** @import {Camera, Point} from "./camera.js" */
/** @import {Huddle} from "./huddles.js" */
import {svg} from "../ui/dom.js";
import {tally} from "./huddles.js";

/** Colour is not the only sign of trouble. */
const GLYPHS = new Map([
  ["bad", "M-2.5-2.5l5 5m0-5l-5 5"],
  ["warn", "M0-3.2v3.4M0 3v.1"],
]);
const COUNTS = new Intl.NumberFormat("en", {notation: "compact"});
const MOST_NAMES = 60;
const LETTER_WIDTH = 6.6;
const LONGEST_NAME = 24;

/** @param {Huddle} huddle */
export const radiusOf = ({spots}) => (spots.length === 1 ? 12 : 14 + 2.6 * Math.log10(spots.length));

/**
 * A part of a circle, clockwise from the top.
 *
 * @param {string} classes
 * @param {number} radius
 * @param {number} share
 */
const arc = (classes, radius, share, start = 0) =>
  svg("circle", {
    class: classes,
    r: radius,
    pathLength: 100,
    "stroke-dasharray": `${share * 100} 100`,
    transform: `rotate(${start * 360 - 90})`,
  });

/**
 * One cluster is a disc in its tone, and many are a count in a band of their tones. The outer ring fills with the load.
 *
 * @param {Huddle} huddle
 */
export function marker(huddle) {
  const {first, spots} = huddle;
  const radius = radiusOf(huddle);
  const load = spots.reduce((sum, spot) => sum + (spot.load ?? 0), 0) / spots.length;
  const ring = first.load !== undefined && [
    svg("circle", {class: "track", r: radius - 2}),
    arc("load", radius - 2, load),
  ];
  const plate = svg("circle", {class: "plate", r: ring ? radius : radius - 3});
  if (spots.length === 1) {
    const glyph = GLYPHS.get(first.tone);
    const sign = glyph && svg("path", {class: "glyph", d: glyph});
    return svg("g", {class: `marker ${first.tone}`}, plate, ring, svg("circle", {class: "disc", r: 7}), sign);
  }
  // The worst are drawn last and never too short to see, since one failure in a thousand matters.
  let start = 0;
  const band = tally(spots).map(({tone, count}) => {
    const share = Math.max(count / spots.length, 0.07);
    const part = arc(`band ${tone}`, radius - 5.5, share, start);
    start += count / spots.length;
    return part;
  });
  return svg("g", {class: "marker"}, plate, ring, band.reverse(), svg("text", {}, COUNTS.format(spots.length)));
}

/**
 * Names beside the single clusters, wherever one covers nothing else.
 *
 * @param {Huddle[]} huddles
 * @param {Camera} camera
 */
export function names(huddles, camera) {
  if (huddles.length > MOST_NAMES) return [];
  const taken = huddles.map((huddle) => ({...camera.toScreen(huddle), w: radiusOf(huddle), h: radiusOf(huddle)}));
  /** @param {Point & {w: number, h: number}} box by its middle and half its size */
  const isFree = ({x, y, w, h}) =>
    x > w &&
    x < camera.width - w &&
    taken.every((other) => Math.abs(other.x - x) >= other.w + w || Math.abs(other.y - y) >= other.h + h);
  return huddles.flatMap((huddle) => {
    if (huddle.spots.length > 1) return [];
    const {name} = huddle.first.named;
    const text = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    const {x, y} = camera.toScreen(huddle);
    const size = {w: (text.length * LETTER_WIDTH) / 2, h: 7};
    const box = [
      {x: x + size.w + 15, y},
      {x: x - size.w - 15, y},
      {x, y: y + 21},
      {x, y: y - 21},
    ]
      .map((middle) => ({...middle, ...size}))
      .find(isFree);
    if (!box) return [];
    taken.push(box);
    return svg("text", {class: "name", x: box.x, y: box.y}, text);
  });
}
