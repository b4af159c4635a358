// The room's recent faults.

import { element, setText } from "../host/dom.js";
import { byId, setTexts, showList } from "./dom.js";
import { count, counted } from "./format.js";

/** @import { Fault, Shell, View } from "./types.d.ts" */

/** @param {Shell} shell @returns {View} */
export function errorsView(shell) {
  byId("clear-errors").addEventListener("click", () => shell.post("/errors/clear").catch(shell.showFailure));
  return {
    async update(room) {
      /** @type {Fault[]} */
      const faults = await room.get("/errors");
      // By their first tick, or those that recur would keep changing places.
      faults.sort((a, b) => b.firstTick - a.firstTick || keyOf(a).localeCompare(keyOf(b)));
      showList(byId("error-list"), faults, { key: keyOf, make: makeCard, fill: fillCard });
      byId("no-errors").hidden = faults.length > 0;
      byId("clear-errors").hidden = faults.length === 0;
    },
  };
}

/** @param {Fault} fault */
function keyOf(fault) {
  return `${fault.rule} ${fault.file} ${fault.line}`;
}

function makeCard() {
  const heading = element("div", "heading", element("h2"), element("span", "dim"));
  return element("article", "card fault", heading, element("p", "mono bad"), element("pre"));
}

/** @param {HTMLElement} card @param {Fault} fault */
function fillCard(card, fault) {
  const [heading, message, traceback] = card.children;
  const ticks = fault.firstTick === fault.lastTick ? `tick ${count(fault.lastTick)}` : `ticks ${count(fault.firstTick)} to ${count(fault.lastTick)}`;
  setTexts(heading, fault.file ? `${fault.file}:${fault.line} · ${fault.rule}` : fault.rule, `${counted(fault.count, "time")} · ${ticks}`);
  setText(message, fault.message);
  setText(traceback, fault.traceback);
}
