// One statement, from its stream of events. An archived one sends them all at once.

import { get, report } from "./api.js";
import { h, show } from "./dom.js";
import { count, duration, moment, percent, size } from "./format.js";
import { stageGraph } from "./graph.js";
import { logView } from "./log.js";
import { badge, bar, cancelButton, card, historyLink, isLive, table, tiles } from "./parts.js";
import { timeline } from "./timeline.js";

/** @import { Job, Statement } from "./api.js" */

/** Laying out more than this makes a browser stall. The link to the JSON has all of it. */
const MOST_CHARACTERS = 200_000;
const RETRY_MILLIS = 3000;

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function statementPage(main, id) {
  const [log, top, bottom] = [logView(), h("div", { class: "stack" }), h("div", { class: "stack" })];
  const path = `/api/v1/statements/${id}`;
  const logCard = card("Log", h("a", { href: `${path}/log` }, "Plain text"), log.element);
  /** @type {Statement | undefined} */
  let known;

  /** @param {MessageEvent<string>} event */
  function draw(event) {
    /** @type {Statement} */
    const news = JSON.parse(event.data);
    const statement = { ...news, sql: news.sql || (known?.sql ?? ""), plan: news.plan ?? known?.plan ?? null };
    if (!known) show(main, top, logCard, bottom);
    known = statement;
    report(null);
    document.title = `${isLive(statement) ? percent(statement.progress) : "Statement"} · Tailgate`;
    show(top, ...heading(statement), ...work(statement, path));
    show(bottom, ...reference(statement));
  }

  let lines = 0;
  /** @type {EventSource | undefined} */
  let events;

  // A browser has six connections for a server, so a tab that cannot be seen gives its own up.
  function follow() {
    events?.close();
    if (document.hidden || (known && !isLive(known))) return;
    const stream = new EventSource(`${location.origin}${path}/events`);
    events = stream;
    stream.addEventListener("log", (event) => {
      if (Number(event.lastEventId) > lines) log.add(event.data);
      lines = Math.max(lines, Number(event.lastEventId));
    });
    stream.addEventListener("progress", draw);
    stream.addEventListener("end", (event) => {
      stream.close();
      draw(event);
    });
    stream.addEventListener("error", () => {
      stream.close();
      // A stream does not tell why it failed, and a plain request does.
      get(`statements/${id}`).catch(report);
      setTimeout(follow, RETRY_MILLIS);
    });
  }

  document.addEventListener("visibilitychange", follow);
  follow();
}

/** @param {Statement} it */
function heading(it) {
  const facts = h(
    "p",
    { class: "facts" },
    h("span", {}, "By ", historyLink("user", it.user), ` over ${it.client}`),
    h("span", {}, `Began ${moment(it.createTime)}`),
    h("span", {}, `Database ${it.database}`),
    h("span", {}, "Session ", historyLink("search", it.sessionId, it.sessionId.slice(0, 8))),
    h("span", {}, `Gateway ${it.gateway}`),
  );
  const title = h("h1", {}, "Statement ", badge(it.state), h("small", { class: "code" }, it.id));
  const state = isLive(it)
    ? h(
        "div",
        { class: "now" },
        h("b", {}, percent(it.progress)),
        bar(it.progress, it.state),
        h("span", {}, it.activity),
      )
    : it.error && h("p", { class: `problem ${it.state.toLowerCase()}` }, it.error.message);
  return [
    h("div", { class: "title" }, h("div", {}, title, facts), isLive(it) && cancelButton(it)),
    h("div", { class: "state" }, state),
    // A crash leaves nothing of a statement but its log.
    (it.state !== "INTERRUPTED" || it.jobs.length > 0) &&
      tiles([
        ["Time", duration(it.elapsedMillis)],
        ["Rows", it.rows === null ? "–" : count(it.rows)],
        ["Rows read", count(it.rowsRead)],
        ["Bytes read", size(it.bytesRead)],
        ["Peak memory", size(it.peakMemory)],
        ["Spilled", size(it.spilledBytes)],
      ]),
  ];
}

/**
 * @param {string} text
 * @param {string} kind
 */
function code(text, kind) {
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
  return h("pre", { class: kind, tabindex: 0 }, shown.trim());
}

/**
 * @param {Statement} statement
 * @param {string} path
 */
function work(statement, path) {
  const { jobs } = statement;
  return [
    card("SQL", h("a", { href: path }, "JSON"), code(statement.sql, "sql")),
    ...jobs.map((job) =>
      card(jobs.length > 1 ? `Stages of job ${job.number}` : "Stages", null, stageGraph(job.stages)),
    ),
    jobs.length > 0 && card("Timeline", null, timeline(statement)),
  ];
}

/** @param {Job} job */
function stageTable(job) {
  const sizeIfAny = (/** @type {number} */ bytes) => (bytes > 0 ? size(bytes) : "");
  return table(job.stages, (it) => String(it.number), [
    ["Stage", "wide", (it) => `${it.number} ${it.name}`],
    ["Tasks", "number", ({ tasks }) => `${tasks.done}/${tasks.total}${tasks.failed ? `, ${tasks.failed} failed` : ""}`],
    ["Rows out", "number", (it) => count(it.rows)],
    ["Busy", "number", (it) => duration(it.busyMillis)],
    ["Read", "number", (it) => sizeIfAny(it.bytesRead)],
    ["Peak memory", "number", (it) => sizeIfAny(it.peakMemory)],
    ["Spilled", "number", (it) => sizeIfAny(it.spilledBytes)],
  ]);
}

/** @param {Statement} statement */
function reference({ jobs, plan, settings }) {
  const pairs = Object.entries(settings).map(([key, value]) => `${key} = ${value}`);
  return [
    ...jobs.map((job) => card(jobs.length > 1 ? `Figures of job ${job.number}` : "Figures", null, stageTable(job))),
    plan && card("Plan", null, code(plan, "plan")),
    pairs.length > 0 && card("Settings", null, code(pairs.join("\n"), "settings")),
  ];
}
