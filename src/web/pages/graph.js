// A job's stages as a graph that flows from left to right.

import { h, svg } from "./dom.js";
import { counted, duration, percent, size } from "./format.js";

/** @import { Stage } from "./api.js" */

const WIDTH = 172;
const HEIGHT = 66;
const COLUMN = WIDTH + 30;
const ROW = HEIGHT + 16;
const NAME_CHARACTERS = 17;

/**
 * The statement state whose colour a stage takes.
 * @param {Stage} stage
 */
export function stageTone({ tasks, startMillis }) {
  if (tasks.failed > 0) return "failed";
  if (tasks.done === tasks.total) return "finished";
  return tasks.killed > 0 || startMillis === null ? "canceled" : "running";
}

/**
 * Each stage feeds one other, so they make a tree. A stage stands one column before its reader, and in the row of
 * its longest branch, which keeps a chain of joins on one line.
 * @param {Stage[]} stages Each comes after those that feed it.
 */
function layOut(stages) {
  /** @type {Map<number, number>} */
  const depths = new Map();
  const depth = (/** @type {number} */ number) => depths.get(number) ?? 0;
  for (const { number, inputs } of stages) depths.set(number, Math.max(-1, ...inputs.map(depth)) + 1);

  /** @type {Map<number, {x: number, y: number}>} */
  const places = new Map();
  /** @type {number[]} The first row of each column that is still free. */
  const free = [];
  /** @type {(number: number, column: number, highest: number) => void} */
  const place = (number, column, highest) => {
    const row = Math.max(highest, ...free.slice(column - depth(number), column + 1).filter(Number.isFinite));
    places.set(number, { x: column * COLUMN + 1, y: row * ROW + 1 });
    free[column] = row + 1;
    const inputs = [...(stages[number - 1]?.inputs ?? [])].sort((left, right) => depth(right) - depth(left));
    for (const input of inputs) place(input, column - 1, row);
  };
  place(stages.length, depth(stages.length), 0);
  return places;
}

/**
 * @param {Stage} stage
 * @param {{x: number, y: number}} place
 */
function node(stage, { x, y }) {
  const { tasks, name } = stage;
  const figures = [
    `Stage ${stage.number}: ${name}`,
    `${tasks.done} of ${counted(tasks.total, "task")} done`,
    `${size(stage.peakMemory)} of memory at most`,
  ];
  const shortName = name.length > NAME_CHARACTERS ? `${name.slice(0, NAME_CHARACTERS - 1)}…` : name;
  const track = { x: 10, y: HEIGHT - 15, height: 5, rx: 2.5 };
  return svg(
    "g",
    { class: `stage ${stageTone(stage)}`, transform: `translate(${x} ${y})` },
    svg("title", {}, figures.join("\n")),
    svg("rect", { class: "box", width: WIDTH, height: HEIGHT, rx: 8 }),
    svg("text", { x: 10, y: 21, class: "name" }, shortName),
    svg("text", { x: WIDTH - 10, y: 21, class: "share" }, percent(stage.progress)),
    svg("text", { x: 10, y: 39 }, `${counted(stage.rows, "row")} · ${duration(stage.busyMillis)}`),
    svg("rect", { ...track, class: "track", width: WIDTH - 20 }),
    svg("rect", { ...track, class: "fill", width: (WIDTH - 20) * stage.progress }),
  );
}

/** @param {Stage[]} stages */
export function stageGraph(stages) {
  const places = layOut(stages);
  const at = (/** @type {number} */ number) => places.get(number) ?? { x: 0, y: 0 };
  const edges = stages.flatMap(({ number, inputs }) =>
    inputs.map((input) => {
      const [x1, y1, x2, y2] = [at(input).x + WIDTH, at(input).y + HEIGHT / 2, at(number).x, at(number).y + HEIGHT / 2];
      const arrow = `M${x2 - 5},${y2 - 4} l4,4 l-4,4`;
      return svg("path", {
        class: "edge",
        d: `M${x1},${y1} C${x2 - 8},${y1} ${x1 + 4},${y2} ${x2 - 2},${y2} ${arrow}`,
      });
    }),
  );
  const width = Math.max(...[...places.values()].map(({ x }) => x)) + WIDTH + 1;
  const height = Math.max(...[...places.values()].map(({ y }) => y)) + HEIGHT + 1;
  const nodes = stages.map((stage) => node(stage, at(stage.number)));
  const drawing = svg("svg", { width, height, role: "img", "aria-label": "The stages" }, ...edges, ...nodes);
  return h("div", { class: "graph scroll" }, drawing);
}
