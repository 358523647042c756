// Makes the console's land outlines from Natural Earth's public-domain data, as the npm package world-atlas has it:
//   npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz
//   node scripts/console/land.mjs package/land-50m.json > src/main/resources/console/map/land.json
import {readFileSync} from "node:fs";
import process from "node:process";

/** @typedef {[longitude: number, latitude: number]} Point */

const STEPS_PER_DEGREE = 20;
const TOLERANCE_DEGREES = 0.07;
const SMALLEST_ISLAND_DEGREES = 0.3;
const ANTARCTIC = -60;

const source = process.argv[2];
if (!source) throw new Error("Name world-atlas's land-50m.json.");
/** @type {{arcs: Point[][], transform: {scale: Point, translate: Point}, objects: {land: {geometries: {arcs: number[][][]}[]}}}} */
const {arcs, transform, objects} = JSON.parse(readFileSync(source, "utf8"));

/**
 * TopoJSON gives each point as a step from the last, and names an arc that runs backwards by its complement.
 *
 * @param {number} index
 */
function arcAt(index) {
  let [x, y] = [0, 0];
  const {scale, translate} = transform;
  /** @type {Point[]} */
  const points = (arcs[index < 0 ? ~index : index] ?? []).map(([dx, dy]) => [
    (x += dx) * scale[0] + translate[0],
    (y += dy) * scale[1] + translate[1],
  ]);
  return index < 0 ? points.reverse() : points;
}

/**
 * Keeps a coast that crosses the date line in one piece, on the side where most of it is.
 *
 * @param {Point[]} ring
 * @returns {Point[]}
 */
function unbroken(ring) {
  const crosses = ring.some(([x], i) => Math.abs(x - (ring[i - 1]?.[0] ?? x)) > 180);
  return crosses ? ring.map(([x, y]) => [x < -160 ? x + 360 : x, y]) : ring;
}

/**
 * Douglas and Peucker's method. The last point is left out.
 *
 * @param {Point[]} line
 * @returns {Point[]}
 */
function simplified(line) {
  const [[ax, ay] = [0, 0], [bx, by] = [0, 0]] = [line[0], line.at(-1)];
  const length = Math.hypot(bx - ax, by - ay);
  const distances = line.map(([x, y]) =>
    length ? Math.abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / length : Math.hypot(x - ax, y - ay),
  );
  const farthest = Math.max(...distances);
  if (farthest < TOLERANCE_DEGREES) return [[ax, ay]];
  const at = distances.indexOf(farthest);
  return [...simplified(line.slice(0, at + 1)), ...simplified(line.slice(at))];
}

/** @param {Point[]} ring */
function isShown(ring) {
  const [[x0, y0] = [0, 0]] = ring;
  return (
    ring.length > 2 && y0 > ANTARCTIC && ring.some(([x, y]) => Math.hypot(x - x0, y - y0) > SMALLEST_ISLAND_DEGREES)
  );
}

/** @param {Point[]} ring */
function asSteps(ring) {
  const whole = ring.flat().map((degrees) => Math.round(degrees * STEPS_PER_DEGREE));
  return whole.map((value, i) => value - (whole[i - 2] ?? 0));
}

const rings = objects.land.geometries
  .flatMap((geometry) => geometry.arcs.flat())
  .map((indices) => simplified(unbroken(indices.flatMap(arcAt))))
  .filter(isShown)
  .map(asSteps);
const credit = "Made with Natural Earth (public domain), from world-atlas 2.0.2 by Michael Bostock (ISC licence).";
process.stdout.write(`${JSON.stringify({credit, stepsPerDegree: STEPS_PER_DEGREE, rings})}\n`);
