/** @import {Plural} from "../api/types.js" */
/** @import {Page} from "../shell/router.js" */
import {watchList} from "../live/watch-list.js";
import {h} from "../ui/dom.js";
import {heading} from "../ui/widgets.js";
import {LISTINGS} from "./listings.js";
import {searchableList} from "./searchable-list.js";

/**
 * The page of all resources of a kind. Its search is kept in the address, so that Back returns to it.
 *
 * @param {Plural} plural
 * @returns {Page}
 */
export function listPage(plural) {
  return ({signal, query}) => {
    const list = searchableList(plural, {
      query,
      onQuery: (next) => history.replaceState(null, "", `#/${plural}${next.size > 0 ? "?" : ""}${next}`),
    });
    watchList(signal, plural, list);
    return h(
      "div",
      {class: "stack"},
      heading(LISTINGS[plural].title, list.controls),
      h("div", {class: "card tall"}, list.body),
    );
  };
}
