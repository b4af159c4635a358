// The corner that says how good the link is, if the page's address has ?stats.

import { byId } from "./dom.js";

const REFRESH_MS = 500;

/** @param {import("../../../../js/src/tickwire.js").Client} client */
export function showStats(client) {
  if (!new URLSearchParams(location.search).has("stats")) return;
  const corner = byId("stats");
  const timer = setInterval(() => {
    const { roundTrip, lateInputs, corrections } = client.stats;
    corner.textContent = `Round trip ${Math.round(roundTrip)} ms · Late input ${lateInputs} · Corrections ${corrections}`;
    corner.hidden = false;
  }, REFRESH_MS);
  client.onClose(() => {
    clearInterval(timer);
    corner.hidden = true;
  });
}
