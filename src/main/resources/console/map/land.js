// The outlines of the land. scripts/console/land.mjs makes land.json.
import {project} from "./camera.js";

/** @type {Promise<string> | undefined} */
let loaded;

/** An SVG path on the plane. Without it the map still works, so a failure gives an empty one, and a later map tries again. */
export const landPath = () =>
  (loaded ??= load().catch(() => {
    loaded = undefined;
    return "";
  }));

async function load() {
  /** @type {{stepsPerDegree: number, rings: number[][]}} */
  const {stepsPerDegree, rings} = await (await fetch(new URL("land.json", import.meta.url))).json();
  const outlines = rings.map((steps) => {
    const points = [];
    for (let i = 0, east = 0, north = 0; i < steps.length; i += 2) {
      east += steps[i] ?? 0;
      north += steps[i + 1] ?? 0;
      const {x, y} = project(east / stepsPerDegree, north / stepsPerDegree);
      points.push(`${x.toFixed(2)} ${y.toFixed(2)}`);
    }
    return `M${points.join(" ")}Z`;
  });
  return outlines.join("");
}
