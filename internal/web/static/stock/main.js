// The stock client: joins the server's game, whichever that is, and says how that goes.

import { messageOf } from "../../../../js/src/error.js";
import { TickwireError } from "../../../../js/src/tickwire.js";
import { forgetToken, readOptions, setName, setRoom, takeToken, wasMoved } from "./identity.js";
import { hideNotice, hideToast, showFailure, showToast, showWaiting } from "./notice.js";
import { setUpRoster, showRoster } from "./roster.js";
import { Stage } from "./stage.js";
import { showStats } from "./stats.js";

const STATUS_TEXTS = {
  reconnecting: "Connection lost. Reconnecting…",
  resumed: "Reconnected",
  rejoined: "Reconnected, as a new player",
  moving: "Moving…",
};

/** A player may be looking elsewhere after an outage. */
const LONG_TOAST_MS = 15000;

export const stage = new Stage();
/** @type {import("../../../../js/src/tickwire.js").Client | undefined} the latest, for the browser's console and for tests */
export let client;

let isJoining = false;
let wantsRejoin = false;

async function join() {
  const options = readOptions();
  isJoining = true;
  try {
    showWaiting("Loading");
    const game = await fetchGame();
    setUpRoster(game.name, rename);
    showWaiting("Connecting", `Joining ${game.name} as ${options.name}`);
    const joined = await stage.host.join(options).catch((thrown) => {
      if (!wasMoved() || !["refused", "full"].includes(thrown.code)) throw thrown;
      setRoom("main"); // A room that the game has sent the player to may be closed or gone by now.
      return stage.host.join(readOptions());
    });
    client = joined;
    play(joined, game);
  } catch (thrown) {
    fail(thrown instanceof TickwireError ? thrown : new TickwireError("failed", messageOf(thrown)), false);
  }
  isJoining = false;
}

/** @returns {Promise<import("./scene.js").Game>} */
async function fetchGame() {
  const response = await fetch("game").catch(() => {
    throw new Error(`the server at ${location.host} does not answer`);
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @param {import("../../../../js/src/client.js").Client} joined
 * @param {import("./scene.js").Game} game
 */
function play(joined, game) {
  stage.show(joined, game);
  showRoster(joined);
  showStats(joined);
  hideNotice();
  joined.sidecar.ready.catch((thrown) => showToast(`You can only watch: ${messageOf(thrown)}`, { stays: true }));
  joined.onStatus((status) => showToast(STATUS_TEXTS[status], { stays: status === "reconnecting" || status === "moving" }));
  joined.onMove(({ to, turnedAway }) => {
    setRoom(to);
    if (turnedAway) showToast(`You were turned away: ${turnedAway}`, { ms: LONG_TOAST_MS });
    else hideToast();
  });
  joined.onRollback((rollback) => showToast(describeRollback(rollback), { ms: LONG_TOAST_MS }));
  joined.onClose((cause) => {
    if (wantsRejoin) join();
    else fail(cause, true);
    wantsRejoin = false;
  });
}

/** @param {import("../../../../js/src/tickwire.js").Rollback} rollback */
function describeRollback({ tick, undone, incomplete }) {
  const what = tick === 0 ? "Reconnected. The room has started anew." : `Reconnected. The room went back to tick ${tick}.`;
  if (undone.length === 0) return what;
  const names = [...new Set(undone.map(({ command }) => command))].join(", ");
  return `${what} That undid ${incomplete ? "at least " : ""}${undone.length} of your commands: ${names}.`;
}

/**
 * @param {TickwireError} cause
 * @param {boolean} hadJoined
 */
function fail(cause, hadJoined) {
  if (cause.code === "version") {
    showFailure(cause, hadJoined, { label: "Reload", run: () => location.reload() });
  } else if (cause.code === "sign-in" && readOptions().token) {
    forgetToken();
    showFailure(cause, hadJoined, { label: "Join as a guest", run: join });
  } else {
    showFailure(cause, hadJoined, { label: hadJoined ? "Join again" : "Try again", run: join });
  }
}

/** @param {string} name */
function rename(name) {
  setName(name);
  rejoin();
}

function rejoin() {
  wantsRejoin = stage.showing !== undefined;
  if (wantsRejoin) client?.close();
  else if (isJoining) location.reload();
  else join();
}

// A link that differs only in its token does not load the page again.
addEventListener("hashchange", () => takeToken() && rejoin());
// Without a goodbye, the player would stand about until the server gave up on it.
addEventListener("pagehide", () => client?.close());
join();
