// The user's open sessions, or everybody's for an administrator.

import { closeSession, get, keepFresh } from "./api.js";
import { h, show } from "./dom.js";
import { count, counted, duration, moment } from "./format.js";
import { button, card, historyLink, nothing, table } from "./parts.js";

/**
 * @typedef {object} Session
 * @property {string} identifier
 * @property {string} user
 * @property {string} client
 * @property {string} ipAddr
 * @property {Record<string, string>} conf
 * @property {number} createTime
 * @property {number} idleTime
 * @property {number} totalOperations
 */

const MOST_SHOWN = 500;

/** @param {Session} session */
function closeButton({ identifier, user }) {
  return button("Close", identifier, async () => {
    if (confirm(`Close this session of ${user}, and cancel its statements?`)) await closeSession(identifier);
  });
}

/** @param {Session} session */
function settings({ conf }) {
  const pairs = Object.entries(conf).map(([key, value]) => `${key}=${value}`);
  return h("span", { class: "code", title: pairs.join("\n") }, pairs.join("  "));
}

/**
 * @param {HTMLElement} main
 * @param {import("./api.js").Status} status
 */
export function sessionsPage(main, { isAdmin }) {
  return keepFresh(2000, async () => {
    /** @type {Session[]} */
    const sessions = await get(isAdmin ? "admin/sessions" : "sessions");
    const list = table(sessions.slice(-MOST_SHOWN), (it) => it.identifier, [
      ["Session", "code", (it) => historyLink("search", it.identifier, it.identifier.slice(0, 8))],
      ["User", "name", (it) => historyLink("user", it.user)],
      ["Client", "", (it) => it.client],
      ["Address", "", (it) => it.ipAddr],
      ["Settings", "wide", settings],
      ["Opened", "number", (it) => moment(it.createTime)],
      ["Idle", "number", (it) => duration(it.idleTime)],
      ["Statements", "number", (it) => count(it.totalOperations)],
      ["", "", closeButton],
    ]);
    show(
      main,
      h("div", { class: "title" }, h("h1", {}, "Sessions")),
      card(
        counted(sessions.length, "open session"),
        sessions.length > MOST_SHOWN && h("small", {}, `The newest ${MOST_SHOWN} are shown.`),
        sessions.length > 0 ? list : nothing(isAdmin ? "No client is connected." : "You have no open session."),
      ),
    );
  });
}
