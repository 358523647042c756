// The words that go with a map: about the marker in hand, and about clusters that it cannot show.
/** @import {Huddle, Spot} from "./huddles.js" */
import {h} from "../ui/dom.js";
import {linkTo} from "../ui/links.js";
import {counted, showNumber} from "../ui/quantities.js";
import {badge} from "../ui/widgets.js";
import {tally, worstFirst} from "./huddles.js";

const MOST_LISTED = 100;
const MOST_NAMED = 3;

/** @param {Huddle} huddle */
export function summary({first, spots}) {
  if (spots.length === 1)
    return [
      h("div", {class: "row"}, h("strong", {}, first.named.name), badge(first.state, first.tone)),
      h("div", {class: "muted"}, first.location?.city),
      h("div", {}, first.detail),
    ];
  const states = tally(spots).map(({state, tone, count}) => badge(`${showNumber(count)} ${state}`, tone));
  return [h("strong", {}, counted(spots.length, "cluster")), h("div", {class: "row"}, states)];
}

/**
 * For clusters so close that no zoom parts them.
 *
 * @param {Huddle} huddle
 * @param {(spot: Spot) => void} pick
 */
export function roster({spots}, pick) {
  const rows = spots
    .toSorted(worstFirst)
    .slice(0, MOST_LISTED)
    .map((spot) => h("button", {onclick: () => pick(spot)}, spot.named.name, badge(spot.state, spot.tone)));
  const rest = spots.length - rows.length;
  return [
    h("strong", {}, `${counted(spots.length, "cluster")} here`),
    h("div", {class: "roster"}, rows),
    rest > 0 && h("div", {class: "muted"}, `And ${showNumber(rest)} more.`),
  ];
}

/** @param {Spot[]} spots those without coordinates */
export function absentees(spots) {
  if (spots.length === 0) return [];
  const named = spots
    .toSorted(worstFirst)
    .slice(0, MOST_NAMED)
    .map(({named, tone, state}) =>
      h("span", {class: "key"}, h("span", {class: `dot ${tone}`, title: state}), linkTo("clusters", named)),
    );
  const rest = spots.length - named.length;
  return [
    h("span", {title: "Set spec.location.latitude and longitude to put a cluster on the map."}, "No coordinates:"),
    ...named,
    rest > 0 && h("span", {}, `and ${showNumber(rest)} more`),
  ];
}
