// Draws ticks as stacked bars, the latest on the right.

import { count, duration, sum } from "./format.js";

/** @import { Ticks } from "./types.d.ts" */

const MARGIN = { left: 64, right: 14, top: 16, bottom: 28 };
const MIN_BAR = 4;
const MAX_BARS = 240; // as many as the server keeps
const GRID_LINES = 4;
/** A bar that is off the scale ends this far up, above the top line. */
const OVERSHOOT = 1.04;

/** @typedef {{left: number, right: number, y: (microseconds: number) => number}} Plot */

/** @param {HTMLCanvasElement} canvas @param {Ticks} ticks @param {string[]} colors by step @param {number} budget of one tick */
export function drawChart(canvas, ticks, colors, budget) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";

  const [left, right, floor] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const slots = Math.max(Math.min(MAX_BARS, Math.floor((right - left) / MIN_BAR)), 1);
  const bars = ticks.microseconds.slice(-slots);
  const gridStep = roundUp(ceiling(bars.map(sum)) / GRID_LINES);
  /** @type {Plot} */
  const plot = { left, right, y: (time) => floor - Math.min(time / (gridStep * GRID_LINES), OVERSHOOT) * (floor - MARGIN.top) };

  for (let line = 0; line <= GRID_LINES; line++) drawLevel(pen, plot, line * gridStep);
  drawBars(pen, plot, bars, colors, (right - left) / slots);
  if (budget <= gridStep * GRID_LINES) {
    pen.fillStyle = "#ff8585";
    pen.fillRect(left, Math.round(plot.y(budget)), right - left, 1);
    pen.fillText("budget", right, plot.y(budget) - 5);
  }
  pen.fillStyle = "#8e9ab0";
  pen.fillText(`tick ${count(ticks.last)}`, right, height - 10);
  pen.textAlign = "left";
  pen.fillText(`${slots} ticks earlier`, left, height - 10);
}

/** Returns the time to scale to, which leaves out rare spikes: they would flatten all the rest. @param {number[]} totals */
function ceiling(totals) {
  const sorted = totals.toSorted((a, b) => a - b);
  const usual = sorted[Math.floor(sorted.length * 0.95)] ?? 0;
  return Math.max(Math.min(sorted.at(-1) ?? 0, 2 * usual), 1);
}

/** Returns the next round number. @param {number} n */
function roundUp(n) {
  const power = 10 ** Math.floor(Math.log10(n));
  return power * ([1, 1.5, 2, 2.5, 3, 4, 5, 7.5].find((step) => step * power >= n) ?? 10);
}

/** @param {CanvasRenderingContext2D} pen @param {Plot} plot @param {number} time */
function drawLevel(pen, plot, time) {
  pen.fillStyle = "#293140";
  pen.fillRect(plot.left, Math.round(plot.y(time)), plot.right - plot.left, 1);
  pen.fillStyle = "#8e9ab0";
  pen.textAlign = "right";
  pen.fillText(duration(time), plot.left - 8, plot.y(time) + 4);
}

/** @param {CanvasRenderingContext2D} pen @param {Plot} plot @param {number[][]} bars @param {string[]} colors @param {number} pitch */
function drawBars(pen, plot, bars, colors, pitch) {
  bars.forEach((times, i) => {
    const x = plot.right - (bars.length - i) * pitch;
    let below = 0;
    times.forEach((time, step) => {
      pen.fillStyle = colors[step];
      pen.fillRect(x, plot.y(below + time), pitch - 1, plot.y(below) - plot.y(below + time));
      below += time;
    });
  });
}
