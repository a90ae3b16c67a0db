// The pieces that several pages are made of.

import { cancelStatement, report } from "./api.js";
import { h, svg } from "./dom.js";
import { count, duration, moment, percent } from "./format.js";

/** @import { Summary } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @type {Record<string, string>} */
export const STATES = {
  RUNNING: "Running",
  QUEUED: "Queued",
  FINISHED: "Finished",
  FAILED: "Failed",
  CANCELED: "Canceled",
  TIMEDOUT: "Timed out",
  INTERRUPTED: "Interrupted",
};

/** @param {Summary} statement */
export function isLive(statement) {
  return statement.completeTime === null;
}

/** @param {string} state */
export function badge(state) {
  return h("span", { class: `badge ${state.toLowerCase()}` }, STATES[state] ?? state);
}

/**
 * @param {number} fraction
 * @param {string} state
 */
export function bar(fraction, state) {
  const value = Math.floor(fraction * 100);
  return svg(
    "svg",
    { class: `bar ${state.toLowerCase()}`, role: "progressbar", "aria-label": "Progress", "aria-valuenow": value },
    svg("rect", { class: "fill", width: `${fraction * 100}%`, height: "100%" }),
  );
}

/**
 * @param {string} title
 * @param {Child} aside
 * @param {Child[]} children
 */
export function card(title, aside, ...children) {
  return h("section", { class: "card" }, h("div", { class: "heading" }, h("h2", {}, title), aside), ...children);
}

/** @param {[label: string, value: Child, href?: string][]} figures */
export function tiles(figures) {
  const each = figures.map(([label, value, href]) =>
    h(href ? "a" : "div", { class: "tile", href }, h("span", {}, label), h("strong", {}, value)),
  );
  return h("div", { class: "tiles" }, ...each);
}

/** @param {string} text */
export function nothing(text) {
  return h("p", { class: "nothing" }, text);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} key
 * @param {[title: string, kind: string, cell: (item: Item) => Child][]} columns
 */
export function table(items, key, columns) {
  const head = h("tr", {}, ...columns.map(([title, kind]) => h("th", { class: kind, scope: "col" }, title)));
  const rows = items.map((item) =>
    h("tr", { "data-key": key(item) }, ...columns.map(([, kind, cell]) => h("td", { class: kind }, cell(item)))),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)));
}

/**
 * @param {string} label
 * @param {string} key
 * @param {() => Promise<unknown>} act
 */
export function button(label, key, act) {
  const element = h("button", { type: "button", class: "danger", "data-key": key }, label);
  element.addEventListener("click", () => act().catch(report));
  return element;
}

/** @param {Summary} statement */
export function cancelButton(statement) {
  return button("Cancel", statement.id, () => cancelStatement(statement.id));
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Child} label
 */
export function historyLink(name, value, label = value) {
  return h("a", { href: `/history?${new URLSearchParams({ [name]: value })}` }, label);
}

/** @param {Summary} statement */
function statementLink(statement) {
  // dbt and other tools open each statement with a comment that would fill the line.
  const text = statement.sql.replace(/^\s*\/\*.*?\*\/(?=\s*\S)/s, "").trim() || "(empty)";
  return h("a", { href: `/statements/${statement.id}`, class: "code" }, text.slice(0, 400));
}

/** @param {Summary[]} statements */
export function runningTable(statements) {
  /** @param {Summary} it */
  const progress = (it) =>
    h("div", {}, bar(it.progress, it.state), h("small", {}, h("b", {}, percent(it.progress)), ` ${it.activity}`));
  return table(statements, (it) => it.id, [
    ["State", "", (it) => badge(it.state)],
    ["Statement", "wide", statementLink],
    ["User", "name", (it) => historyLink("user", it.user)],
    ["Progress", "progress", progress],
    ["Time", "number", (it) => duration(it.elapsedMillis)],
    ["Rows read", "number", (it) => count(it.rowsRead)],
    ["", "", cancelButton],
  ]);
}

/** @param {Summary[]} statements */
export function historyTable(statements) {
  /** @param {Summary} it */
  const cause = (it) => it.state === "FAILED" && h("small", { class: "cause" }, it.error?.message);
  return table(statements, (it) => it.id, [
    ["State", "", (it) => badge(it.state)],
    ["Statement", "wide", (it) => h("div", {}, statementLink(it), cause(it))],
    ["User", "name", (it) => historyLink("user", it.user)],
    ["Began", "number", (it) => moment(it.createTime)],
    ["Time", "number", (it) => duration(it.elapsedMillis)],
    ["Rows", "number", (it) => (it.rows === null ? "" : count(it.rows))],
  ]);
}
