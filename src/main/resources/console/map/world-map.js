// A map of spots and of flows between them. What their colours mean is up to the caller.
/** @import {Child} from "../ui/dom.js" */
/** @import {Point} from "./camera.js" */
/** @import {Flow, Route} from "./flows.js" */
/** @import {Huddle, Placed, Spot} from "./huddles.js" */
import {keyOf} from "../live/touched.js";
import {fill, h, svg} from "../ui/dom.js";
import {showNumber} from "../ui/quantities.js";
import {absentees, roster, summary} from "./callout.js";
import {Camera, project} from "./camera.js";
import {arrows, routesOf} from "./flows.js";
import {followGestures} from "./gestures.js";
import {huddlesOf, nextHuddle, tally} from "./huddles.js";
import {landPath} from "./land.js";
import {marker, names, radiusOf} from "./markers.js";

/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: {x: -1, y: 0},
  ArrowRight: {x: 1, y: 0},
  ArrowUp: {x: 0, y: -1},
  ArrowDown: {x: 0, y: 1},
};
const ANYWHERE = {x: 0, y: 0};
const KEYS = "Arrows go from cluster to cluster, Enter chooses, + and − zoom, 0 shows all.";

export class WorldMap {
  #camera = new Camera();
  /** @type {Placed[]} */
  #spots = [];
  /** @type {Flow[]} */
  #flows = [];
  /** @type {Huddle[]} */
  #huddles = [];
  /** @type {Route[]} */
  #routes = [];
  /** @type {WeakMap<Huddle, SVGElement>} */
  #drawn = new WeakMap();
  /** The scale that the huddles were made for. */
  #huddledAt = NaN;
  /** @type {((spot: Spot) => boolean) | undefined} Which spots the view follows, until the user moves it. */
  #framed = () => true;
  /** @type {{key: string, listed?: boolean} | undefined} A cluster of the huddle in hand. */
  #chosen;
  #frame = 0;
  #pick;

  #land = svg("path", {class: "land"});
  #marks = svg("g");
  #callout = h("div", {class: "callout", role: "status"});
  #legend = h("div", {class: "row legend"});
  #absent = h("div", {class: "row"});
  #surface = h(
    "div",
    {class: "surface", tabindex: 0, role: "application", "aria-label": `Map of the clusters. ${KEYS}`},
    svg("svg", {"aria-hidden": "true"}, this.#land, this.#marks),
  );

  /**
   * @param {(spot: Spot) => void} pick called when the user chooses a cluster
   * @param {Child} keys what the legend says besides the states
   */
  constructor(pick, keys) {
    this.#pick = pick;
    /** @type {(label: string, key: string, d: string) => HTMLElement} */
    const control = (label, key, d) =>
      h(
        "button",
        {title: label, "aria-label": label, onclick: () => this.#press(key)},
        svg("svg", {viewBox: "0 0 16 16", "aria-hidden": "true"}, svg("path", {d})),
      );
    const controls = h(
      "div",
      {class: "controls"},
      control("Zoom in", "+", "M8 3v10M3 8h10"),
      control("Zoom out", "-", "M3 8h10"),
      control("Show all clusters", "0", "M3 6V3h3m4 0h3v3m0 4v3h-3m-4 0H3v-3"),
    );
    const notes = [h("p", {class: "keys"}, KEYS), h("p", {class: "credit"}, "Made with Natural Earth")];
    this.element = h(
      "div",
      {class: "map"},
      h("div", {class: "view"}, this.#surface, this.#callout, controls, notes),
      h("footer", {}, h("div", {class: "row legend"}, this.#legend, keys), this.#absent),
    );
    this.#listen();
    landPath().then((path) => this.#land.setAttribute("d", path));
  }

  /**
   * @param {Spot[]} spots
   * @param {Flow[]} flows
   */
  show(spots, flows = []) {
    /** @type {Spot[]} */
    const absent = [];
    this.#spots = [];
    for (const spot of spots) {
      const {longitude, latitude} = spot.location ?? {};
      if (longitude === undefined || latitude === undefined) absent.push(spot);
      else this.#spots.push({...spot, ...project(longitude, latitude)});
    }
    this.#flows = flows;
    this.#huddledAt = NaN;
    const keys = tally(spots).map(({tone, state, count}) =>
      h("span", {class: "key"}, h("span", {class: `dot ${tone}`}), h("strong", {}, showNumber(count)), " ", state),
    );
    fill(this.#legend, spots.length ? keys : "No clusters yet.");
    fill(this.#absent, absentees(absent));
    this.#redraw();
  }

  /** @param {(spot: Spot) => boolean} matters which spots to keep in view; all, if none of them is on the map */
  frame(matters = () => true) {
    this.#framed = matters;
    this.#chosen = undefined;
    this.#redraw();
  }

  #listen() {
    const surface = this.#surface;
    new ResizeObserver(() => this.#redraw()).observe(surface);
    followGestures(surface, this.#camera, {
      moved: () => this.#moved(),
      hover: (at) => {
        const huddle = at && this.#huddleAt(at);
        surface.classList.toggle("pointing", Boolean(huddle));
        if (!this.#chosen?.listed && huddle !== this.#inHand()) this.#choose(huddle);
      },
      click: (at) => this.#open(this.#huddleAt(at)),
    });
    surface.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event.key)) event.preventDefault();
    });
    surface.addEventListener("blur", () => this.#chosen?.listed || this.#choose(undefined));
    this.#callout.addEventListener("keydown", ({key}) => {
      if (key !== "Escape") return;
      this.#choose(this.#inHand());
      surface.focus();
    });
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key is one of the map's
   */
  #press(key) {
    const direction = DIRECTIONS[key];
    if (direction) this.#step(direction);
    else if (key === "Enter" || key === " ") this.#open(this.#inHand());
    else if (key === "Escape") this.#choose(undefined);
    else if (key === "0") this.frame();
    else if (["+", "=", "-"].includes(key)) this.#zoom(key === "-" ? 0.5 : 2);
    else return false;
    return true;
  }

  /** @param {number} factor */
  #zoom(factor) {
    const huddle = this.#inHand();
    this.#camera.zoom(factor, huddle && this.#camera.toScreen(huddle));
    this.#moved();
  }

  /** @param {Point} direction */
  #step(direction) {
    const from = this.#inHand();
    const next = nextHuddle(this.#huddles, from ?? this.#camera, from ? direction : ANYWHERE);
    if (!next) return;
    this.#choose(next);
    if (this.#camera.sees(next, -20)) return;
    this.#camera.centre(next);
    this.#moved();
  }

  /** @param {Huddle | undefined} huddle */
  #open(huddle) {
    this.#choose(huddle);
    if (!huddle) return;
    const {first, spots} = huddle;
    if (spots.length === 1) {
      this.#pick(first);
    } else if (this.#camera.isClosest() || spots.every(({x, y}) => x === first.x && y === first.y)) {
      this.#chosen = {key: keyOf(first.named), listed: true};
    } else {
      this.#camera.fit(spots, this.#camera.scale * 8);
      this.#moved();
    }
  }

  /** @param {Huddle | undefined} huddle */
  #choose(huddle) {
    this.#chosen = huddle && {key: keyOf(huddle.first.named)};
    this.#redraw();
  }

  #inHand() {
    const key = this.#chosen?.key;
    return key ? this.#huddles.find(({spots}) => spots.some(({named}) => keyOf(named) === key)) : undefined;
  }

  /** @param {Point} pixel */
  #huddleAt(pixel) {
    return this.#huddles.findLast((huddle) => {
      const {x, y} = this.#camera.toScreen(huddle);
      return Math.hypot(x - pixel.x, y - pixel.y) <= radiusOf(huddle) + 2;
    });
  }

  #moved() {
    this.#framed = undefined;
    this.#redraw();
  }

  #redraw() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const camera = this.#camera;
    [camera.width, camera.height] = [this.#surface.clientWidth, this.#surface.clientHeight];
    if (camera.width === 0) return;
    if (this.#framed) {
      const framed = this.#spots.filter(this.#framed);
      camera.fit(framed.length ? framed : this.#spots);
    }
    if (this.#huddledAt !== camera.scale) {
      this.#huddledAt = camera.scale;
      this.#huddles = huddlesOf(this.#spots, camera.scale);
      this.#routes = routesOf(this.#flows, this.#huddles);
    }
    const origin = camera.toScreen(project(0, 0));
    this.#land.setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${camera.scale})`);

    const inHand = this.#inHand();
    const seen = this.#huddles.filter((huddle) => camera.sees(huddle, 30));
    const markers = seen.map((huddle) => {
      const {x, y} = camera.toScreen(huddle);
      const element = this.#drawn.get(huddle) ?? marker(huddle);
      this.#drawn.set(huddle, element);
      element.setAttribute("transform", `translate(${x} ${y})`);
      element.classList.toggle("chosen", huddle === inHand);
      return element;
    });
    this.#marks.replaceChildren(...arrows(this.#routes, camera), ...markers, ...names(seen, camera));
    this.#drawCallout(inHand && camera.sees(inHand, 0) ? inHand : undefined);
  }

  /** @param {Huddle | undefined} huddle */
  #drawCallout(huddle) {
    const [callout, camera] = [this.#callout, this.#camera];
    const listed = Boolean(this.#chosen?.listed);
    fill(callout, huddle && (listed ? roster(huddle, this.#pick) : summary(huddle)));
    callout.classList.toggle("listed", listed);
    if (!huddle) return;
    const {x, y} = camera.toScreen(huddle);
    const {offsetWidth: width, offsetHeight: height} = callout;
    const gap = radiusOf(huddle) + 8;
    callout.style.left = `${Math.max(8, x + gap + width < camera.width ? x + gap : x - gap - width)}px`;
    callout.style.top = `${Math.max(8, Math.min(y - height / 2, camera.height - height - 8))}px`;
  }
}
