import {h} from "./dom.js";

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400],
  ["h", 3_600],
  ["m", 60],
];
const CLOCK = new Intl.DateTimeFormat(undefined, {timeStyle: "medium", hourCycle: "h23"});
const DAY = new Intl.DateTimeFormat(undefined, {month: "short", day: "numeric"});
const IN_FULL = new Intl.DateTimeFormat(undefined, {dateStyle: "medium", timeStyle: "medium", hourCycle: "h23"});

/**
 * How long ago, in the largest unit that fits.
 *
 * @param {string | undefined} time
 */
export function age(time) {
  if (!time) return "";
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? `${Math.floor(seconds / unit[1])}${unit[0]}` : "<1m";
}

/**
 * The time of day, with the day unless that is today.
 *
 * @param {string | undefined} time
 */
export function moment(time) {
  if (!time) return undefined;
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return h(
    "time",
    {datetime: time, title: IN_FULL.format(date)},
    !today && `${DAY.format(date)}, `,
    CLOCK.format(date),
  );
}
