// What the page says, over the game, about the connection and the room.

import { messageOf } from "../../../../js/src/error.js";
import { hideToast, showPause, showToast } from "./notice.js";

const STATUS_TEXTS = {
  reconnecting: "Connection lost. Reconnecting…",
  resumed: "Reconnected",
  rejoined: "Reconnected, as a new player",
  moving: "Moving…",
};

/** A player may be looking elsewhere after an outage. */
const LONG_TOAST_MS = 15000;

/** @param {import("../../../../js/src/client.js").Client} client */
export function showStatus(client) {
  client.onStatus((status) => showToast(STATUS_TEXTS[status], { stays: status === "reconnecting" || status === "moving" }));
  client.onMove(({ turnedAway }) => (turnedAway ? showToast(`You were turned away: ${turnedAway}`, { ms: LONG_TOAST_MS }) : hideToast()));
  client.onRollback((rollback) => showToast(describeRollback(rollback), { ms: LONG_TOAST_MS }));
  client.onPause(showPause);
  client.sidecar.ready.catch((thrown) => showToast(`You can only watch: ${messageOf(thrown)}`, { stays: true }));
}

/** @param {import("../../../../js/src/tickwire.js").Rollback} rollback */
function describeRollback({ tick, undone, incomplete }) {
  const what = tick === 0 ? "Reconnected. The room has started anew." : `Reconnected. The room went back to tick ${tick}.`;
  if (undone.length === 0) return what;
  const names = [...new Set(undone.map(({ command }) => command))].join(", ");
  return `${what} That undid ${incomplete ? "at least " : ""}${undone.length} of your commands: ${names}.`;
}
