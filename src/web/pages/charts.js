// Plots over time. They stretch to their box: positions are percentages, and the text keeps its size.

import { h, svg } from "./dom.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} tone A class that gives its colour.
 * @property {(number | null)[]} values
 *
 * @typedef {object} Plot
 * @property {"bars" | "area" | "lines"} kind Bars are stacked.
 * @property {Series[]} series
 * @property {(value: number) => string} format
 * @property {(step: number) => string} when
 * @property {boolean} [isLogarithmic]
 * @property {number} [leastTop]
 */

/**
 * The least of 1, 2, 4, 10, 20 and so on that is no less than `value`. Each has a round half.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4].find((step) => step * power >= value) ?? 10);
}

/**
 * The values to mark, and each value's distance from the top, in percent.
 * @param {number[]} values
 * @param {Plot} plot
 * @returns {[number[], (value: number) => number]}
 */
function scale(values, plot) {
  if (!plot.isLogarithmic) {
    const top = roundUp(Math.max(...values, plot.leastTop ?? 1));
    return [[0, top / 2, top], (value) => 100 - (100 * value) / top];
  }
  const powers = values.length > 0 ? values.map((value) => Math.log10(Math.max(value, 0.1))) : [0, 3];
  const low = Math.floor(Math.min(...powers));
  const high = Math.max(Math.ceil(Math.max(...powers)), low + 1);
  const marks = Array.from({ length: high - low + 1 }, (_, at) => 10 ** (low + at));
  const shown = marks.filter((_, at) => marks.length <= 6 || at % 2 === 0);
  return [shown, (value) => 100 - (100 * (Math.max(Math.log10(value), low) - low)) / (high - low)];
}

/**
 * A picture whose coordinates both run from 0 to 100.
 * @param {SVGElement[]} shapes
 */
export function stretched(...shapes) {
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", class: "stretched" }, ...shapes);
}

/**
 * @param {[number, number][]} points
 * @param {string} tone
 */
export function area(points, tone) {
  const line = points.join(" ");
  const outline = `${points.at(0)?.[0]},100 ${line} ${points.at(-1)?.[0]},100`;
  return stretched(
    svg("polygon", { points: outline, class: `area ${tone}` }),
    svg("polyline", { points: line, class: `line ${tone}` }),
  );
}

/**
 * @param {number} y
 * @param {string} label
 */
export function level(y, label) {
  return svg(
    "g",
    {},
    svg("line", { x2: "100%", y1: `${y}%`, y2: `${y}%`, class: "grid" }),
    svg("text", { x: -8, y: `${y}%`, class: "level" }, label),
  );
}

/**
 * @param {number} x
 * @param {string} label
 */
export function tick(x, label) {
  const anchor = x < 2 ? "start" : x > 98 ? "end" : "middle";
  return svg("text", { x: `${x}%`, y: "100%", dy: 18, "text-anchor": anchor }, label);
}

/**
 * @param {Plot} plot
 * @param {Series} series
 * @param {(value: number) => number} y
 * @returns {SVGElement[]}
 */
function shapes(plot, series, y) {
  const width = 100 / series.values.length;
  const known = series.values.flatMap((value, step) => (value === null ? [] : [{ value, step }]));
  /** @type {[number, number][]} */
  const points = known.map(({ value, step }) => [(step + 0.5) * width, y(value)]);
  if (plot.kind === "area") return [area(points, series.tone)];
  if (plot.kind === "lines") {
    // A step in which nothing ended breaks the line.
    const path = points.map((point, at) => `${known[at - 1]?.step === (known[at]?.step ?? 0) - 1 ? "L" : "M"}${point}`);
    const dots = points.map(([x, top]) => svg("circle", { cx: `${x}%`, cy: `${top}%`, r: 2, class: series.tone }));
    return [stretched(svg("path", { d: path.join(" "), class: `line ${series.tone}` })), ...dots];
  }
  const under = plot.series.slice(0, plot.series.indexOf(series));
  return known.map(({ value, step }) => {
    const base = total(under, step);
    const [x, top] = [(step + 0.15) * width, y(base + value)];
    const box = { x: `${x}%`, width: `${width * 0.7}%`, y: `${top}%`, height: `${y(base) - top}%` };
    return svg("rect", { ...box, class: series.tone });
  });
}

/**
 * @param {Series[]} series
 * @param {number} step
 */
function total(series, step) {
  return series.reduce((sum, it) => sum + (it.values[step] ?? 0), 0);
}

/**
 * @param {string} title
 * @param {Plot} plot
 */
export function chart(title, plot) {
  const steps = [...(plot.series[0]?.values.keys() ?? [])];
  const width = 100 / steps.length;
  const all = plot.series.flatMap((it) => it.values.filter((value) => value !== null));
  const [marks, y] = scale(plot.kind === "bars" ? steps.map((step) => total(plot.series, step)) : all, plot);
  const hovers = steps.map((step) => {
    const lines = plot.series.flatMap(({ name, values }) => {
      const value = values[step] ?? null;
      return value === null ? [] : [`${name}: ${plot.format(value)}`];
    });
    const box = { x: `${step * width}%`, width: `${width}%`, height: "100%", class: "hover" };
    return svg("rect", box, svg("title", {}, [plot.when(step), ...lines].join("\n")));
  });
  const drawing = svg(
    "svg",
    { role: "img", "aria-label": title },
    svg("g", {}, ...marks.map((mark) => level(y(mark), plot.format(mark)))),
    svg("g", {}, ...[0, steps.length / 2, steps.length].map((step) => tick(step * width, plot.when(step)))),
    svg("g", {}, ...plot.series.flatMap((series) => shapes(plot, series, y))),
    ...hovers,
  );
  return h("div", { class: "chart" }, drawing);
}

/** @param {{name: string, tone: string}[]} series */
export function legend(series) {
  return h("span", { class: "legend" }, ...series.map(({ name, tone }) => h("span", { class: tone }, name)));
}
