// Moves the camera by dragging, pinching and the wheel.
/** @import {Camera, Point} from "./camera.js" */

/** In pixels. A press that moves less is a click. */
const SLACK = 4;

/**
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{moved: () => void, hover: (at?: Point) => void, click: (at: Point) => void}} on
 */
export function followGestures(surface, camera, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;

  /** @param {MouseEvent} event */
  function placeOf({clientX, clientY}) {
    const {left, top} = surface.getBoundingClientRect();
    return {x: clientX - left, y: clientY - top};
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (pressed.size === 0) travelled = 0;
    pressed.set(event.pointerId, placeOf(event));
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), placeOf(event)];
    if (!before) return on.hover(now);
    pressed.set(event.pointerId, now);
    travelled += Math.hypot(now.x - before.x, now.y - before.y);
    const other = [...pressed.values()].find((place) => place !== now);
    if (other) {
      const gap = (/** @type {Point} */ {x, y}) => Math.max(1, Math.hypot(x - other.x, y - other.y));
      camera.zoom(gap(now) / gap(before), other);
    } else {
      camera.pan(now.x - before.x, now.y - before.y);
    }
    on.moved();
  });
  surface.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => on.hover());
  surface.addEventListener("click", (event) => travelled < SLACK && on.click(placeOf(event)));
  surface.addEventListener(
    "wheel",
    (event) => {
      // Until the user has turned to the map, the wheel scrolls the page. A touchpad's pinch comes with Ctrl.
      if (!event.ctrlKey && !event.metaKey && document.activeElement !== surface) return;
      event.preventDefault();
      camera.zoom(2 ** -Math.max(-0.5, Math.min(0.5, event.deltaY / (event.ctrlKey ? 60 : 240))), placeOf(event));
      on.moved();
    },
    {passive: false},
  );
}
