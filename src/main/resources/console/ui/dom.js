// Builds elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/**
 * Attributes by name; `true` sets an empty one, and `false` or `undefined` none. A function under `onclick` or the like
 * is a listener.
 *
 * @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Replaces an element's children. Those that look the same stay, with their selection and their listeners, and the
 * focus stays on the control that had it.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const controls = () => [...parent.querySelectorAll("a, button")];
  const focused = document.activeElement;
  const place = focused && parent.contains(focused) ? controls().indexOf(focused) : -1;
  const nodes = nodesOf(children);
  if (nodes.length !== parent.childNodes.length || nodes.some((node) => node.parentNode)) {
    parent.replaceChildren(...nodes);
  } else {
    [...parent.childNodes].forEach((old, index) => {
      const node = nodes[index];
      if (node && !node.isEqualNode(old)) old.replaceWith(node);
    });
  }
  const heir = place < 0 || focused?.isConnected ? undefined : controls()[place];
  if (heir instanceof HTMLElement) heir.focus({preventScroll: true});
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child[]} children */
function nodesOf(children) {
  return children
    .flat(2)
    .filter((child) => child !== undefined && child !== null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}
