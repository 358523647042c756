// Puts the members of an application, or of a group instance, in columns by the order in which they start.
/** @import {Schemas} from "../api/types.js" */

/** @typedef {Schemas["ApplicationPart"]} Part */
/**
 * A place in a column. One without a part keeps a lane free for an edge that passes the column.
 *
 * @typedef {object} Slot
 * @property {Part} [part]
 * @property {{slot: Slot, from: Part, to: Part}[]} edges what leads here from the column before
 */

/** @param {Part[]} members each after those that it waits for */
export function columnsOf(members) {
  const byAlias = new Map(members.map((part) => [part.alias, part]));
  const before = (/** @type {Part} */ {after = []}) => after.flatMap((alias) => byAlias.get(alias) ?? []);

  /** @type {Map<Part, number>} */
  const ranks = new Map();
  const rankOf = (/** @type {Part} */ part) => ranks.get(part) ?? 0;
  for (const part of members) ranks.set(part, Math.max(-1, ...before(part).map(rankOf)) + 1);

  /** @type {Slot[][]} */
  const columns = [];
  /** @type {Map<Part, Slot>} */
  const slots = new Map();
  /** @type {(rank: number, slot: Slot) => Slot} */
  const put = (rank, slot) => {
    (columns[rank] ??= []).push(slot);
    return slot;
  };
  for (const to of members) {
    const edges = before(to).flatMap((from) => {
      let slot = slots.get(from);
      for (let rank = rankOf(from) + 1; slot && rank < rankOf(to); rank++)
        slot = put(rank, {edges: [{slot, from, to}]});
      return slot ? {slot, from, to} : [];
    });
    slots.set(to, put(rankOf(to), {part: to, edges}));
  }

  // Edges cross less when each slot is level with those that lead to it.
  columns.forEach((column, rank) => {
    const rows = new Map(columns[rank - 1]?.map((slot, row) => [slot, row]));
    const level = (/** @type {Slot} */ {edges}) =>
      edges.reduce((sum, {slot}) => sum + (rows.get(slot) ?? 0), 0) / Math.max(1, edges.length);
    column.sort((one, other) => level(one) - level(other));
  });
  return columns;
}
