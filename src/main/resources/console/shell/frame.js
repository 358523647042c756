// What surrounds every page: the sections, the state of the connection, and who is signed in.
/** @import {Schemas} from "../api/types.js" */
import {endSession, may} from "../api/session.js";
import {followFeed} from "../live/feed.js";
import {fill, h, svg} from "../ui/dom.js";
import {badge, notice} from "../ui/widgets.js";
import {brand} from "./brand.js";
import {route} from "./router.js";
import {SECTIONS} from "./sections.js";
import {themeButton} from "./theme.js";

/**
 * @param {Schemas["Bearer"]} bearer
 * @param {AbortSignal} signal aborts when the session ends
 */
export function showFrame(bearer, signal) {
  const main = h("main", {tabindex: -1});
  const links = SECTIONS.filter(({role}) => may(role ?? "viewer")).map(({path, title, icon}) =>
    h(
      "a",
      {href: `#/${path}`},
      svg("svg", {viewBox: "0 0 16 16", "aria-hidden": "true"}, svg("path", {d: icon})),
      title,
    ),
  );
  const connection = h("div", {role: "status"}, badge("Connecting", "idle"));
  const lost = notice(
    "warn",
    "The connection to the server is lost, so what you see may be out of date. Trying again…",
  );
  lost.hidden = true;

  document.body.replaceChildren(
    h("button", {class: "skip", onclick: () => main.focus()}, "Skip to the page"),
    h(
      "div",
      {class: "shell"},
      h("aside", {}, brand(), h("nav", {"aria-label": "Sections"}, links), account(bearer, connection)),
      h("div", {class: "stack"}, lost, main),
    ),
    h("div", {class: "toasts", role: "status"}),
  );

  followFeed(signal, (connected) => {
    lost.hidden = connected;
    fill(connection, connected ? badge("Live", "good") : badge("Reconnecting", "warn"));
  });
  route(signal, (page, section) => {
    for (const link of links) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
    document.querySelector("dialog")?.close();
    main.replaceChildren(page);
    main.focus({preventScroll: true});
    scrollTo(0, 0);
  });
  addEventListener("keydown", focusSearchOnSlash, {signal});
}

/**
 * @param {Schemas["Bearer"]} bearer
 * @param {HTMLElement} connection
 */
function account({name, role, namespaces, expiresAt}, connection) {
  return h(
    "div",
    {class: "account"},
    connection,
    h(
      "div",
      {},
      h("strong", {}, name),
      h("p", {class: "muted"}, `${role} in ${namespaces.includes("*") ? "all namespaces" : namespaces.join(", ")}`),
      expiresAt && h("p", {class: "muted"}, `until ${new Date(expiresAt).toLocaleString()}`),
    ),
    h("div", {class: "row"}, themeButton(), h("button", {class: "small", onclick: () => endSession()}, "Sign out")),
  );
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  if (event.key !== "/" || document.activeElement?.matches("input, textarea, select")) return;
  const search = document.querySelector("input[type=search]");
  if (!(search instanceof HTMLInputElement)) return;
  event.preventDefault();
  search.focus();
}
