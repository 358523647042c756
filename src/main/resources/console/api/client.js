// Requests to the public API, with the session's token.
/** @import {Named, Plural, Schemas} from "./types.js" */
import {currentToken, endSession} from "./session.js";

/** A request that failed. Its status is 0 if the server did not answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {Partial<Schemas["Problem"]>} problem
   */
  constructor(status, problem) {
    super(problem.detail ?? `The server answered with status ${status}.`);
    this.status = status;
    this.problem = problem;
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export const hasStatus = (error, status) => error instanceof ApiError && error.status === status;

/**
 * @typedef {object} Options
 * @property {string} [method]
 * @property {Record<string, string | number | boolean | undefined>} [query]
 * @property {string | object} [body] text is sent as YAML, anything else as JSON
 * @property {AbortSignal} [signal]
 * @property {number} [accept] a status that is no failure here, unless it comes with a problem
 * @property {string} [token] one to try, instead of the session's
 */

/**
 * @param {string} path below /api/v1/
 * @param {Options} [options]
 */
export async function request(path, {method = "GET", query = {}, body, signal, accept, token = currentToken()} = {}) {
  const url = new URL(`/api/v1/${path}`, location.origin);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  const headers = new Headers({Authorization: `Bearer ${token}`});
  if (body !== undefined) headers.set("Content-Type", `application/${typeof body === "string" ? "yaml" : "json"}`);
  const text = typeof body === "object" ? JSON.stringify(body) : body;

  const response = await fetch(url, {method, headers, body: text, signal, cache: "no-store"}).catch(() => {
    signal?.throwIfAborted();
    throw new ApiError(0, {detail: "The server does not answer.", remedy: "Check that it runs and can be reached."});
  });
  const isProblem = response.headers.get("Content-Type")?.includes("problem");
  if (response.ok || (response.status === accept && !isProblem)) return response;
  const error = new ApiError(response.status, await response.json().catch(() => ({})));
  if (response.status === 401 && token === currentToken()) endSession(error.message);
  throw error;
}

/**
 * @template T
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<T>}
 */
export const get = async (path, options) => (await request(path, options)).json();

/**
 * @template T
 * @param {string} path
 * @param {string | object} [body]
 * @param {Options} [options]
 * @returns {Promise<T>}
 */
export const post = async (path, body, options) => (await request(path, {...options, method: "POST", body})).json();

/**
 * @param {Plural} plural
 * @param {Named} named
 */
export const pathOf = (plural, {namespace = "default", name}) =>
  `namespaces/${encodeURIComponent(namespace)}/${plural}/${encodeURIComponent(name)}`;
