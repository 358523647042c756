// Reads the API's quantities, and writes figures for people.
/** @import {Cluster} from "../api/types.js" */

const BINARY_UNITS = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NUMBERS = new Intl.NumberFormat("en", {maximumFractionDigits: 3});

/**
 * Cores or bytes, from such as "250m" or "4Gi".
 *
 * @param {string | undefined} quantity
 */
export function amountOf(quantity = "0") {
  const [, digits = "0", unit = ""] = /^([\d.]+)(\D*)$/.exec(quantity) ?? [];
  if (unit === "m") return Number(digits) / 1000;
  const binary = BINARY_UNITS.indexOf(unit);
  return Number(digits) * (binary < 0 ? 1000 ** (1 + "KMGTPE".indexOf(unit.toUpperCase())) : 1024 ** binary);
}

/** @param {number} value */
export const showNumber = (value) => NUMBERS.format(value < 100 ? value : Math.round(value));

/** @param {number} bytes */
export function showBytes(bytes) {
  const power = bytes < 1 ? 0 : Math.floor(Math.log2(bytes) / 10);
  return `${showNumber(Number((bytes / 1024 ** power).toFixed(1)))} ${BINARY_UNITS[power]}B`;
}

/**
 * @param {number} count
 * @param {string} noun in the singular
 */
export const counted = (count, noun) => `${showNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * How much of a cluster is taken, by Muster's instances and by others.
 *
 * @param {Cluster} cluster
 * @param {"cpu" | "memory"} resource
 */
export function loadOf({spec, status}, resource) {
  const total = amountOf(status?.room?.total?.[resource] ?? spec.capacity?.[resource]);
  const used = amountOf(status?.allocated?.[resource]) + amountOf(status?.room?.usedByOthers?.[resource]);
  return {used, total, share: total > 0 ? used / total : 0};
}
