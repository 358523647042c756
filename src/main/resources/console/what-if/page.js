// Rehearses losses and drains. The question is kept in the address, so that it can be passed on:
// #/what-if?lose=region=eu-west&drain=cluster=ams-1&each=region
/** @import {Cluster} from "../api/types.js" */
/** @import {Page} from "../shell/router.js" */
/** @import {Forecast, Ranking} from "./answers.js" */
import {post} from "../api/client.js";
import {keyOf} from "../live/touched.js";
import {watchList} from "../live/watch-list.js";
import {fill, h} from "../ui/dom.js";
import {card, empty, failure, heading, loading, notice} from "../ui/widgets.js";
import {forecastMap} from "./forecast-map.js";
import {questionForm} from "./question-form.js";
import {figures, particulars, ranks, verdict} from "./report.js";

const EVENTS = ["lose", "drain"];
/** The most that the API lists, so that the map has every cluster that is lost. */
const LIMIT = 10_000;

/** @param {URLSearchParams} query */
const eventsOf = (query) => [...query].filter(([name]) => EVENTS.includes(name));

/** @type {Page} */
export function whatIfPage({signal, query}) {
  /** @type {Cluster[]} */
  let clusters = [];
  /** @type {Forecast | undefined} */
  let forecast;
  let rehearsal = new AbortController();
  let contest = new AbortController();

  const map = forecastMap((cluster) => ask("lose", `cluster=${keyOf(cluster)}`, false));
  const form = questionForm({rehearse: ask, rank}, query.get("each") ?? "region");
  const asked = h("div", {class: "row"});
  const trouble = h("div", {class: "stack"});
  const ranking = h("div", {class: "stack ranking", "aria-live": "polite"});
  const outcome = h("div", {class: "stack outcome", "aria-live": "polite"});
  const details = h("div", {class: "stack"});

  /** @type {(event: string, selector: string, besides: boolean) => void} */
  function ask(event, selector, besides) {
    if (!besides) for (const name of [...EVENTS, "resume"]) query.delete(name);
    form.follow(event, selector);
    if (!query.has(event, selector)) query.append(event, selector);
    void rehearse();
  }

  /** @type {(name: string, value: string) => void} */
  function retract(name, value) {
    query.delete(name, value);
    void rehearse();
  }

  function resume() {
    query.set("resume", "true");
    void rehearse();
  }

  const remember = () => history.replaceState(null, "", `#/what-if${query.size ? `?${query}` : ""}`);

  async function rehearse() {
    rehearsal.abort();
    rehearsal = new AbortController();
    const current = AbortSignal.any([signal, rehearsal.signal]);
    remember();
    const events = eventsOf(query);
    form.also.hidden = events.length === 0;
    asked.replaceChildren(
      ...events.map(([name, value]) =>
        h(
          "button",
          {class: "small", "aria-label": `Leave out: ${name} ${value}`, onclick: () => retract(name, value)},
          `${name} ${value} ×`,
        ),
      ),
    );
    forecast = undefined;
    fill(
      details,
      events.length === 0 &&
        empty("Nothing is rehearsed yet", "Choose what to lose or drain above, or a cluster on the map."),
    );
    fill(outcome, events.length > 0 && loading());
    try {
      const question = {lose: query.getAll("lose"), drain: query.getAll("drain"), resume: query.has("resume")};
      if (events.length > 0) showForecast(await post("what-if", question, {query: {limit: LIMIT}, signal: current}));
    } catch (error) {
      if (current.aborted) return;
      fill(outcome, failure(error));
    }
    map.show(clusters, forecast);
  }

  /** @param {Forecast} answer */
  function showForecast(answer) {
    forecast = answer;
    const held =
      answer.failoverHeld &&
      !query.has("resume") &&
      notice(
        "warn",
        "So large a loss holds failover, until an administrator resumes it. ",
        h("button", {class: "small", onclick: resume}, "Rehearse resuming it"),
      );
    fill(outcome, verdict(answer), held, figures(answer));
    fill(details, particulars(answer));
  }

  /** @param {string} by */
  async function rank(by) {
    contest.abort();
    contest = new AbortController();
    const current = AbortSignal.any([signal, contest.signal]);
    query.set("each", by);
    remember();
    fill(ranking, loading());
    try {
      /** @type {Ranking} */
      const answer = await post("what-if/each", {}, {query: {by}, signal: current});
      fill(
        ranking,
        verdict(answer),
        ranks(answer, (loss) => ask("lose", loss, false)),
      );
    } catch (error) {
      if (!current.aborted) fill(ranking, failure(error));
    }
  }

  watchList(signal, "clusters", {
    show(all) {
      const first = clusters.length === 0 && eventsOf(query).at(-1);
      clusters = all;
      fill(trouble);
      form.show(clusters);
      if (first) form.follow(...first);
      map.show(clusters, forecast);
    },
    fail: (error) => fill(trouble, failure(error)),
  });
  void rehearse();
  const each = query.get("each");
  if (each) void rank(each);

  return h(
    "div",
    {class: "stack what-if"},
    heading(
      "What if",
      h("span", {class: "muted"}, "Muster's real decisions, on a copy of the fleet. Nothing is changed."),
    ),
    trouble,
    h("div", {class: "card padded"}, form.element),
    ranking,
    outcome,
    card("Map", map.element, asked),
    details,
  );
}
