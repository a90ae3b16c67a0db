// The first page: how the server stands now, and how it has been.

import { get, keepFresh } from "./api.js";
import { chart, legend } from "./charts.js";
import { h, show } from "./dom.js";
import { count, duration, moment, size } from "./format.js";
import { card, historyTable, nothing, runningTable, table, tiles } from "./parts.js";

/** @import { Page, Status } from "./api.js" */
/** @import { Plot, Series } from "./charts.js" */

/**
 * @typedef {"finished" | "failed" | "stopped" | "load"} Counted
 * @typedef {Record<Counted, number> & Record<"medianMillis" | "p95Millis" | "longestMillis", number | null>} Step
 * @typedef {{startTime: number, stepMillis: number, steps: Step[], total: Step}} Activity
 */

const SPANS = { "15 min": "15", "1 h": "60", "24 h": "1440", "7 d": "10080", "30 d": "43200" };
const ROWS = "8";

/** @param {HTMLElement} main */
export function overviewPage(main) {
  const chosen = new URLSearchParams(location.search).get("minutes");
  return keepFresh(1500, async () => {
    /** @type {Status} */
    const status = await get("status");
    const minutes = chosen ?? (status.gateway ? "15" : "1440");
    /** @type {[Activity, Page, Page]} */
    const [activity, running, ended] = await Promise.all([
      get("activity", { minutes }),
      get("statements", { state: "running,queued", limit: ROWS }),
      get("statements", { state: "finished,failed,canceled,timedout,interrupted", limit: ROWS }),
    ]);
    const spans = Object.entries(SPANS).map(([label, value]) =>
      h("a", { href: `?minutes=${value}`, "aria-current": value === minutes && "true" }, label),
    );
    show(
      main,
      h("div", { class: "title" }, h("h1", {}, "Overview"), h("div", { class: "choice" }, ...spans)),
      h("div", { class: "problems" }, ...status.problems.map((text) => h("p", { class: "problem" }, text))),
      figures(status, activity.total),
      plots(activity),
      status.gateway
        ? card(
            "Running",
            h("a", { href: "/running" }, "All"),
            running.statements.length > 0 ? runningTable(running.statements) : nothing("Nothing is running."),
          )
        : status.isAdmin && archives(status),
      card(
        "Latest",
        h("a", { href: "/history" }, "All"),
        ended.statements.length > 0 ? historyTable(ended.statements) : nothing("No statement has ended yet."),
      ),
    );
  });
}

/**
 * @param {Status} status
 * @param {Step} total
 */
function figures({ gateway }, total) {
  /** @param {number | null} millis */
  const time = (millis) => (millis === null ? "–" : duration(millis));
  /** @type {Parameters<typeof tiles>[0]} */
  const now = gateway
    ? [
        ["Running", count(gateway.running), "/running"],
        ["Queued", count(gateway.queued), "/running"],
        ["Sessions", count(gateway.sessions), "/sessions"],
        ["Memory", size(gateway.memory)],
      ]
    : [];
  return tiles([
    ...now,
    ["Finished", count(total.finished), "/history?state=FINISHED"],
    ["Failed", count(total.failed), "/history?state=FAILED"],
    ["Median time", time(total.medianMillis)],
    ["95th percentile", time(total.p95Millis)],
  ]);
}

/** @param {Activity} activity */
function plots({ startTime, stepMillis, steps }) {
  /** @type {(name: string, tone: string, key: keyof Step) => Series} */
  const series = (name, tone, key) => ({ name, tone, values: steps.map((step) => step[key]) });
  /** @type {(title: string, plot: Omit<Plot, "when">) => HTMLElement} */
  const panel = (title, plot) => {
    const when = (/** @type {number} */ step) => moment(startTime + step * stepMillis, false);
    return card(title, legend(plot.series), chart(title, { ...plot, when }));
  };
  const outcomes = [
    series("Finished", "finished", "finished"),
    series("Failed", "failed", "failed"),
    series("Stopped", "canceled", "stopped"),
  ];
  const times = [series("Median", "running", "medianMillis"), series("95th percentile", "queued", "p95Millis")];
  return h(
    "div",
    { class: "columns" },
    panel("Load", { kind: "area", series: [series("Statements at once", "running", "load")], format: count }),
    panel("Statements", { kind: "bars", series: outcomes, format: count, leastTop: 2 }),
    panel("Latency", { kind: "lines", series: times, format: duration, isLogarithmic: true }),
  );
}

/** @param {Status} status */
function archives(status) {
  /** @param {Status["archives"][number]} it */
  const condition = (it) => (it.problems.length > 0 ? "In trouble" : it.isRead ? "Up to date" : "Being read");
  const folders = table(status.archives, (it) => it.folder, [
    ["Folder", "wide", (it) => h("span", { class: "code" }, it.folder)],
    ["State", "", condition],
    ["Statements", "number", (it) => count(it.statements)],
    ["Size", "number", (it) => size(it.bytes)],
  ]);
  return card("Archives", null, folders);
}
