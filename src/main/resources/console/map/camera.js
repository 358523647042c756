// The plane that the world is drawn on, in degrees of the equator, and the part of it that is in view.

/** @typedef {{x: number, y: number}} Point */

const RADIANS = Math.PI / 180;

/**
 * Miller's projection.
 *
 * @param {number} longitude
 * @param {number} latitude
 * @returns {Point}
 */
export const project = (longitude, latitude) => ({
  x: longitude,
  y: (-1.25 * Math.asinh(Math.tan(0.8 * latitude * RADIANS))) / RADIANS,
});

const INHABITED = [project(-160, 68), project(175, -48)];
const POLE = project(0, -90).y;
/** In pixels for a degree: a fleet in one town is shown with its surroundings, and zooming goes on to the town. */
const SCALE = {fitted: 22, most: 600};
const MARGIN = {x: 90, y: 44};

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export class Camera {
  /** The point in the middle. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;

  /** @param {Point} point */
  toScreen({x, y}) {
    return {x: (x - this.x) * this.scale + this.width / 2, y: (y - this.y) * this.scale + this.height / 2};
  }

  /**
   * @param {Point} point
   * @param {number} margin in pixels, around the view; below zero, inside it
   */
  sees(point, margin) {
    const {x, y} = this.toScreen(point);
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  isClosest() {
    return this.scale >= SCALE.most;
  }

  /** @param {Point[]} points */
  fit(points, closest = SCALE.fitted) {
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const {x, y} of points.length ? points : INHABITED)
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
    const across = Math.max(this.width - 2 * MARGIN.x, this.width * 0.7) / (right - left);
    const down = Math.max(this.height - 2 * MARGIN.y, this.height * 0.7) / (bottom - top);
    this.#scaleTo(Math.min(across, down, closest));
    this.centre({x: (left + right) / 2, y: (top + bottom) / 2});
  }

  /** @param {Point} point */
  centre({x, y}) {
    this.x = clamp(x, -180, 180);
    this.y = clamp(y, -POLE, POLE);
  }

  /**
   * @param {number} dx in pixels
   * @param {number} dy
   */
  pan(dx, dy) {
    this.centre({x: this.x - dx / this.scale, y: this.y - dy / this.scale});
  }

  /**
   * @param {number} factor
   * @param {Point} still the pixel that stays where it is
   */
  zoom(factor, still = {x: this.width / 2, y: this.height / 2}) {
    const [dx, dy] = [still.x - this.width / 2, still.y - this.height / 2];
    const before = this.scale;
    this.#scaleTo(before * factor);
    this.pan(dx * (1 - this.scale / before), dy * (1 - this.scale / before));
  }

  /** @param {number} scale */
  #scaleTo(scale) {
    this.scale = clamp(scale, Math.max(0.1, Math.min(this.width / 520, this.height / 300)), SCALE.most);
  }
}
