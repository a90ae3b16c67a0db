// The REST calls, and the shapes of their answers as /api/v1/openapi.json gives them.

import { part } from "./dom.js";

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} sql
 * @property {string} state
 * @property {string} user
 * @property {string} sessionId
 * @property {string} client
 * @property {string} database
 * @property {string} gateway
 * @property {number} createTime
 * @property {number | null} startTime
 * @property {number | null} completeTime
 * @property {number} elapsedMillis
 * @property {number} progress
 * @property {string | null} activity
 * @property {number | null} rows
 * @property {number} rowsRead
 * @property {number} bytesRead
 * @property {number} spilledBytes
 * @property {number} peakMemory
 * @property {{sqlState: string, message: string} | null} error
 *
 * @typedef {object} Stage
 * @property {number} number
 * @property {string} name
 * @property {number[]} inputs
 * @property {{total: number, running: number, done: number, failed: number, killed: number}} tasks
 * @property {number} progress
 * @property {number | null} startMillis
 * @property {number | null} endMillis
 * @property {number} busyMillis
 * @property {number} rows
 * @property {number} bytesRead
 * @property {number} spilledBytes
 * @property {number} peakMemory
 *
 * @typedef {{number: number, startMillis: number, stages: Stage[]}} Job
 * @typedef {{millis: number, progress: number, rowsRead: number, peakMemory: number}} Point
 * @typedef {{settings: Record<string, string>, jobs: Job[], plan: string | null, timeline: Point[]}} Detail
 * @typedef {Summary & Detail} Statement
 * @typedef {{statements: Summary[], next: string | null}} Page
 *
 * @typedef {object} Status
 * @property {string} version
 * @property {string} user
 * @property {boolean} isAdmin
 * @property {{address: string, sessions: number, running: number, queued: number, memory: number} | null} gateway
 * @property {{folder: string, isRead: boolean, statements: number, bytes: number, problems: string[]}[]} archives
 * @property {string[]} problems
 */

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function call(path, options) {
  // The page's own address may hold a login, which `fetch` refuses.
  const response = await fetch(`${location.origin}/api/v1/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached. Trying again.");
  });
  if (response.ok) return response;
  // A proxy in front answers in its own way.
  const failure = await response.json().catch(() => ({ message: `The server answered ${response.status}.` }));
  throw new Error(failure.message);
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @returns {Promise<any>}
 */
export async function get(path, query = {}) {
  return (await call(`${path}?${new URLSearchParams(query)}`)).json();
}

/** @param {string} id */
export function cancelStatement(id) {
  const headers = { "content-type": "application/json" };
  return call(`operations/${id}`, { method: "PUT", headers, body: JSON.stringify({ action: "cancel" }) });
}

/** @param {string} id */
export function closeSession(id) {
  return call(`sessions/${id}`, { method: "DELETE" });
}

/**
 * Shows what is wrong across the top of the page, or with `null` takes it away.
 * @param {unknown} error
 */
export function report(error) {
  const banner = part("#trouble");
  banner.hidden = error === null;
  banner.textContent = error instanceof Error ? error.message : "";
}

/**
 * Calls `refresh` now, and again after each pause for as long as the page can be seen.
 * @param {number} pause
 * @param {() => Promise<void>} refresh
 */
export async function keepFresh(pause, refresh) {
  for (;;) {
    await refresh().then(() => report(null), report);
    do await new Promise((wake) => setTimeout(wake, pause));
    while (document.hidden);
  }
}
