/** @import {Page} from "../shell/router.js" */
import {watchList} from "../live/watch-list.js";
import {fill, h} from "../ui/dom.js";
import {badge, card, failure, heading, loading, table} from "../ui/widgets.js";

/** @type {Page} */
export function overviewPage({signal}) {
  const body = h("div", {}, loading());
  watchList(signal, "clusters", {
    show: (clusters) =>
      fill(
        body,
        table(
          ["Name", "Phase"],
          clusters.map((each) => [each.metadata.name, badge(each.status?.phase)]),
        ),
      ),
    fail: (error) => fill(body, failure(error)),
  });
  return h("div", {class: "stack"}, heading("Overview"), card("Clusters", body));
}
