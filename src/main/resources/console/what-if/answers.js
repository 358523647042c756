// The answers of the API's two what-if operations.

/** @typedef {import("muster-api").operations} Operations */
/** @typedef {Operations["whatIf"]["responses"][200]["content"]["application/json"]} Forecast */
/** @typedef {Operations["whatIfEach"]["responses"][200]["content"]["application/json"]} Ranking */

export {};
