// A statement over time: its percentage, and under it when each stage was at work.

import { area, level, tick } from "./charts.js";
import { h, svg } from "./dom.js";
import { duration } from "./format.js";
import { stageTone } from "./graph.js";

/** @import { Statement } from "./api.js" */

const LANE = 20;
const NAME_CHARACTERS = 20;

/** @typedef {{name: string, tone: string, from: number | null, to: number | null}} Lane */

/**
 * @param {Statement} statement
 * @returns {Lane[]}
 */
function lanes({ jobs, elapsedMillis }) {
  const stages = jobs.flatMap((job) =>
    job.stages.map((stage) => ({
      name: `${jobs.length > 1 ? `${job.number}.` : ""}${stage.number} ${stage.name}`,
      tone: stageTone(stage),
      from: stage.startMillis,
      to: stage.endMillis,
    })),
  );
  return [{ name: "plan and queue", tone: "queued", from: 0, to: jobs[0]?.startMillis ?? elapsedMillis }, ...stages];
}

/** @param {Statement} statement */
export function timeline(statement) {
  const length = Math.max(statement.elapsedMillis, statement.timeline.at(-1)?.millis ?? 0, 0.001);
  const x = (/** @type {number} */ millis) => (100 * millis) / length;
  const start = { millis: statement.jobs[0]?.startMillis ?? 0, progress: 0 };
  const points = [start, ...statement.timeline, { millis: length, progress: statement.progress }];
  const curve = svg(
    "svg",
    { role: "img", "aria-label": "Progress over time" },
    svg("g", {}, ...[0, 50, 100].map((percent) => level(100 - percent, `${percent}%`))),
    svg("g", {}, ...[0, 25, 50, 75, 100].map((at) => tick(at, duration((length * at) / 100)))),
    area(
      points.map(({ millis, progress }) => [x(millis), 100 - 100 * progress]),
      "running",
    ),
  );
  const rows = lanes(statement).map(({ name, tone, from, to }, row) => {
    const box = { y: row * LANE + 4, height: LANE - 8, rx: 3 };
    const span = from !== null && to !== null && { x: `${x(from)}%`, width: `${Math.max(x(to - from), 0.3)}%` };
    return svg(
      "g",
      {},
      svg("title", {}, span ? `${name}: from ${duration(from ?? 0)} to ${duration(to ?? 0)}` : name),
      svg("text", { x: -8, y: (row + 0.5) * LANE, class: "level" }, name.slice(0, NAME_CHARACTERS)),
      svg("rect", { ...box, width: "100%", class: "track" }),
      span && svg("rect", { ...box, ...span, class: tone }),
    );
  });
  const spans = svg(
    "svg",
    { height: rows.length * LANE, role: "img", "aria-label": "When each stage worked" },
    ...rows,
  );
  return h("div", { class: "timeline" }, h("div", { class: "chart" }, curve), h("div", { class: "lanes" }, spans));
}
