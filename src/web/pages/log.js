// A log that follows its last line, unless its reader has scrolled up.

import { h } from "./dom.js";

const MOST_LINES = 20_000;
const NEAR_THE_END = 24;

/** @param {string} text */
function line(text) {
  const [, time, level, message] = text.match(/^\d{4}-\d\d-\d\dT(\S+)Z (\w+) +(.*)$/s) ?? [];
  if (!level) return h("div", { class: "continued" }, text.replace(/^ {2}\| ?/, ""), "\n");
  // The part in brackets says the percentage again, for Superset.
  const words = message?.replace(/ \[Stage-0 map = \d+%, reduce = \d+%\]$/, "");
  return h("div", { class: level.toLowerCase() }, h("time", { title: "UTC" }, `${time} `), words);
}

export function logView() {
  const element = h("pre", { class: "log", role: "log", tabindex: 0 });
  /** @type {string[]} */
  let waiting = [];

  function draw() {
    const isFollowing = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_THE_END;
    element.append(...waiting.slice(-MOST_LINES).map(line));
    waiting = [];
    while (element.childElementCount > MOST_LINES) element.firstChild?.remove();
    if (isFollowing) element.scrollTop = element.scrollHeight;
  }

  /** @param {string} text */
  function add(text) {
    if (waiting.push(text) === 1) setTimeout(draw);
  }

  return { element, add };
}
