// An application's parts from left to right, in the order in which they start. The browser lays the boxes out, and
// the edges are then drawn between them.
/** @import {Application} from "../api/types.js" */
/** @import {Part, Slot} from "./columns.js" */
import {fill, h, svg} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {toneOf} from "../ui/tones.js";
import {badge, empty} from "../ui/widgets.js";
import {columnsOf} from "./columns.js";

/** A wide graph shrinks to fit, but only so far; then it scrolls. */
const SMALLEST = 0.72;
const PADDING = 50;

export function dependencyGraph() {
  const edges = svg("svg", {class: "edges", "aria-hidden": "true"});
  const sheet = h("div", {class: "sheet"});
  const element = h("div", {class: "graph", tabindex: 0, role: "group", "aria-label": "Start-up order"}, sheet);
  /** @type {Map<Slot, HTMLElement>} */
  const boxes = new Map();
  /** @type {Map<string, Part>} */
  let parts = new Map();
  let shape = "";

  /**
   * @param {string | undefined} parent
   * @returns {HTMLElement}
   */
  function scope(parent) {
    const members = [...parts.values()].filter((part) => part.parent === parent);
    const columns = columnsOf(members).map((slots) => h("div", {class: "column"}, slots.map(box)));
    return h("div", {class: "scope"}, columns);
  }

  /** @param {Slot} slot */
  function box(slot) {
    const {part} = slot;
    const inside = part && part.kind !== "Component" && scope(part.id);
    const made = part
      ? h("div", {role: "group", "aria-label": part.id}, h("header"), inside)
      : h("div", {class: "lane"});
    boxes.set(slot, made);
    return made;
  }

  function fit() {
    const whole = sheet.firstElementChild;
    if (!(whole instanceof HTMLElement) || whole.offsetWidth === 0) return;
    whole.style.zoom = "1";
    whole.style.zoom = String(Math.max(SMALLEST, Math.min(1, (element.clientWidth - PADDING) / whole.offsetWidth)));
    drawEdges();
  }

  function drawEdges() {
    const origin = sheet.getBoundingClientRect();
    /** @param {Slot} slot */
    function sidesOf(slot) {
      const {left, right, top, height} = boxes.get(slot)?.getBoundingClientRect() ?? origin;
      return {left: left - origin.left, right: right - origin.left, y: top + height / 2 - origin.top};
    }
    const paths = [...boxes.keys()].flatMap((slot) =>
      slot.edges.map((edge) => {
        const [start, end] = [sidesOf(edge.slot), sidesOf(slot)];
        const middle = (start.right + end.left) / 2;
        const curve = `M${start.right} ${start.y}C${middle} ${start.y} ${middle - 6} ${end.y} ${end.left - 8} ${end.y}`;
        const ending = slot.part ? "h6m-5-4l5 4l-5 4" : `H${end.right}`;
        const isMet = parts.get(edge.from.id)?.phase === "Active";
        const tone = !isMet ? "idle" : parts.get(edge.to.id)?.phase === "Active" ? "good" : "busy";
        return svg("path", {class: `edge ${tone}`, d: curve + ending});
      }),
    );
    fill(edges, paths);
  }

  /** @param {Application} application */
  function show({metadata, status}) {
    const all = status?.parts ?? [];
    parts = new Map(all.map((part) => [part.id, part]));
    // The boxes stay while only phases change, so that they can fade from one to the next.
    const newShape = JSON.stringify(all.map(({id, kind, parent, after}) => [id, kind, parent, after]));
    if (newShape !== shape) {
      shape = newShape;
      boxes.clear();
      sheet.replaceChildren(all.length ? scope(undefined) : empty("No parts yet"), edges);
    }
    for (const [slot, made] of boxes) {
      const part = slot.part && parts.get(slot.part.id);
      if (!part || !made.firstElementChild) continue;
      const isSole = part.kind === "GroupInstance" && all.every((each) => each === part || each.parent !== part.parent);
      made.className = `part ${part.kind.toLowerCase()} ${toneOf(part.phase)}${isSole ? " sole" : ""}`;
      fill(made.firstElementChild, caption(part, metadata.namespace));
    }
    fit();
  }

  new ResizeObserver(() => requestAnimationFrame(fit)).observe(element);
  return Object.assign(element, {show});
}

/**
 * @param {Part} part
 * @param {string | undefined} namespace
 */
function caption({id, kind, phase, reason, workload, leaving, after = []}, namespace) {
  const name = workload ? linkTo("workloads", {namespace, name: workload}) : h("span", {}, id);
  name.textContent = id;
  const isComponent = kind === "Component";
  const remark = leaving ? "leaving" : kind === "Group" ? "group" : isComponent && !workload && "external";
  return [
    h("strong", {title: id}, name, remark && h("small", {}, ` ${remark}`)),
    badge(phase),
    after.length > 0 && h("span", {class: "unseen"}, `Starts after ${after.join(", ")}.`),
    // A group's reason repeats that of one of its components.
    isComponent && reason && h("p", {title: reason}, reason),
  ];
}
