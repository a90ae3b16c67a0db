// Every statement that has not ended.

import { get, keepFresh } from "./api.js";
import { h, show } from "./dom.js";
import { card, nothing, runningTable } from "./parts.js";

/** @import { Page } from "./api.js" */

/** @param {HTMLElement} main */
export function runningPage(main) {
  return keepFresh(400, async () => {
    /** @type {Page[]} */
    const [running, queued] = await Promise.all(
      ["running", "queued"].map((state) => get("statements", { state, limit: "1000" })),
    );
    // Oldest first, so that a new statement does not move the buttons of the others.
    const statements = [running, queued].flatMap((page) => page?.statements.reverse() ?? []);
    const list = statements.length > 0 ? runningTable(statements) : nothing("Nothing is running.");
    const counts = `${running?.statements.length} running, ${queued?.statements.length} queued`;
    show(main, h("div", { class: "title" }, h("h1", {}, "Running")), card(counts, null, list));
  });
}
