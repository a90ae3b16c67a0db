// Figures in the words that a statement's log uses.

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  if (millis === 0) return "0";
  if (millis < 10) return `${Number(millis.toFixed(millis < 1 ? 2 : 1))} ms`;
  if (millis < 1000) return `${Math.floor(millis)} ms`;
  if (seconds < 60) return `${Number((millis / 1000).toFixed(1))} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} number */
export function count(number) {
  return number < 10_000 ? number.toLocaleString("en", { maximumFractionDigits: 2 }) : SHORT.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB`;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${Math.floor(fraction * 100)}%`;
}

/**
 * In the reader's zone, with the day unless that is today.
 * @param {number} time
 * @param {boolean} withSeconds
 */
export function moment(time, withSeconds = true) {
  const date = new Date(time);
  const clock = date.toLocaleTimeString("en-GB", { timeStyle: withSeconds ? "medium" : "short" });
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? clock : `${date.toLocaleDateString("en", { month: "short", day: "numeric" })}, ${clock}`;
}
