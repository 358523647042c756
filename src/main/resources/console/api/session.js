// Who is signed in, and what they may do. The server decides; this only keeps the console from offering what it would refuse.
/** @import {Schemas} from "./types.js" */

const KEY = "muster.token";
export const ROLES = ["viewer", "operator", "admin"];

/** @type {{token: string, bearer: Schemas["Bearer"], onEnd: (cause?: string) => void} | undefined} */
let current;

/** What was typed on Apply. It outlives the page but not the session, and is stored nowhere, since it may hold secrets. */
export const draft = {text: ""};

export const keptToken = () => sessionStorage.getItem(KEY);
export const currentToken = () => current?.token;

/**
 * @param {string} token
 * @param {Schemas["Bearer"]} bearer
 * @param {(cause?: string) => void} onEnd
 */
export function beginSession(token, bearer, onEnd) {
  sessionStorage.setItem(KEY, token);
  current = {token, bearer, onEnd};
}

/** @param {string} [cause] why, unless the user asked for it */
export function endSession(cause) {
  const ended = current;
  current = undefined;
  draft.text = "";
  sessionStorage.removeItem(KEY);
  ended?.onEnd(cause);
}

/**
 * @param {"viewer" | "operator" | "admin"} role
 * @param {string} [namespace] "*" for all of them; without it, any one will do
 */
export function may(role, namespace) {
  if (!current || ROLES.indexOf(current.bearer.role) < ROLES.indexOf(role)) return false;
  return namespace === undefined || current.bearer.namespaces.some((each) => each === "*" || each === namespace);
}
