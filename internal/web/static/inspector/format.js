// Figures and names as the page shows them.

/** @param {number} n */
export function count(n) {
  return n.toLocaleString("en-US");
}

/** @param {number} n @param {string} noun */
export function counted(n, noun) {
  return `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} n */
export function bytes(n) {
  if (n < 1e3) return `${Math.round(n)} B`;
  if (n < 1e6) return `${(n / 1e3).toFixed(1)} kB`;
  return n < 1e9 ? `${(n / 1e6).toFixed(1)} MB` : `${(n / 1e9).toFixed(1)} GB`;
}

/** @param {number} microseconds */
export function duration(microseconds) {
  if (microseconds < 1000) return `${microseconds.toFixed(microseconds < 10 && microseconds > 0 ? 1 : 0)} µs`;
  return `${(microseconds / 1000).toFixed(microseconds < 10_000 ? 2 : 1)} ms`;
}

/** Includes the id, since players may share a name. @param {number} id @param {string} name */
export function playerName(id, name) {
  return `${name || "player"} #${id}`;
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((total, n) => total + n, 0);
}
