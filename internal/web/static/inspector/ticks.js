// Tick time by system: a chart of the recent ticks, and a table that is its legend.

import { element, setText } from "../host/dom.js";
import { drawChart } from "./chart.js";
import { byId, control, showList, showShare, tableRow } from "./dom.js";
import { counted, duration, sum } from "./format.js";

/** @import { Ticks, View } from "./types.d.ts" */

/** The runtime's own steps are muted, so that the game's systems stand out. @type {Record<string, {label: string, color: string}>} */
const BUILT_IN = {
  "(intake)": { label: "(intake)", color: "#4d5b75" },
  "(modules)": { label: "(modules)", color: "#80719f" },
  "(commands)": { label: "(commands)", color: "#a08a68" },
  "(events)": { label: "(events)", color: "#9d6e7c" },
  "(views)": { label: "(views)", color: "#558a84" },
  "(observers)": { label: "(replication)", color: "#5c7fae" },
};
const COLORS = ["#f2c063", "#5fd39a", "#ff8fa3", "#c79bff", "#5ad1e6", "#ff9d5c", "#c5e063", "#f08ce0", "#9db4ff", "#e8e2cf"];

/** @returns {View} */
export function ticksView() {
  return {
    async update(room) {
      /** @type {Ticks} */
      const ticks = await room.get("/ticks");
      let systems = 0;
      const steps = ticks.steps.map((name, i) => ({
        ...(Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : { label: name, color: COLORS[systems++ % COLORS.length] }),
        times: ticks.microseconds.map((tick) => tick[i]),
      }));
      const budget = 1e6 / room.overview.tickRate;
      const totals = ticks.microseconds.map(sum);
      drawChart(control("chart", HTMLCanvasElement), ticks, steps.map((step) => step.color), budget);
      setText(byId("tick-summary"), summarize(totals, budget));
      showSteps(steps, sum(totals));
    },
  };
}

/** @param {number[]} totals @param {number} budget */
function summarize(totals, budget) {
  if (totals.length === 0) return "the room has not ticked yet";
  const mean = sum(totals) / totals.length;
  return `${counted(totals.length, "tick")} · mean ${duration(mean)} · worst ${duration(Math.max(...totals))} · ` +
    `${(100 * mean / budget).toFixed(1)}% of the ${duration(budget)} budget`;
}

/** @param {{label: string, color: string, times: number[]}[]} steps @param {number} total */
function showSteps(steps, total) {
  showList(byId("step-rows"), steps, {
    key: (step) => `${step.label} ${step.color}`,
    make({ label, color }) {
      const row = tableRow("", "number", "number", "number", "wide");
      const swatch = element("span", "swatch");
      swatch.style.background = color;
      row.children[0].append(swatch, label);
      return row;
    },
    fill(row, { times, color }) {
      [times[times.length - 1], sum(times) / times.length, Math.max(...times)].forEach((time, i) => setText(row.children[1 + i], duration(time)));
      showShare(row.children[4], sum(times) / total, color);
    },
  });
}
