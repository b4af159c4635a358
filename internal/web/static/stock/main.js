// The stock client: joins the server's game, whichever that is, and says how that goes.

import { messageOf } from "../../../../js/src/error.js";
import { TickwireError } from "../../../../js/src/tickwire.js";
import { askedRoom, chooseRoom, fallBack, showRoom } from "./address.js";
import { forgetToken, readOptions, takeToken } from "./identity.js";
import { setUpMenu } from "./menu.js";
import { hideNotice, showFailure, showWaiting } from "./notice.js";
import { showProblems } from "./problems.js";
import { setUpRoster, showRoster } from "./roster.js";
import { Stage } from "./stage.js";
import { showStats } from "./stats.js";
import { showStatus } from "./status.js";

export const stage = new Stage();
/** @type {import("../../../../js/src/client.js").Client | undefined} the latest, for the browser's console and for tests */
export let client;

/** @type {import("./scene.js").Game | undefined} */
let knownGame;
let isJoining = false;
/** @type {(() => void) | undefined} what to do once the client has closed, if the page has closed it */
let afterClosing;

async function join() {
  isJoining = true;
  try {
    const options = readOptions();
    showWaiting("Connecting", `Joining as ${options.name}`);
    const game = await fetchGame();
    setUpRoster(game.name);
    if (game.watch && !knownGame?.watch) showProblems(stage.host);
    knownGame = game;
    client = await stage.host.join(options).catch((thrown) => {
      if (!["refused", "full"].includes(thrown.code) || !fallBack()) throw thrown;
      return stage.host.join(readOptions());
    });
    play(client, game);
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
  showRoom(joined.room);
  showRoster(joined);
  setUpMenu(joined, game, rejoin);
  showStats(joined);
  hideNotice();
  showStatus(joined);
  joined.onMove(({ to }) => showRoom(to));
  joined.onClose((cause) => {
    if (afterClosing) afterClosing();
    else fail(cause, true);
    afterClosing = undefined;
  });
}

/**
 * @param {TickwireError} cause
 * @param {boolean} hadJoined
 */
function fail(cause, hadJoined) {
  const again = { label: hadJoined ? "Join again" : "Try again", run: join };
  if (cause.code === "version") {
    showFailure(cause, hadJoined, { label: "Reload", run: () => location.reload() });
  } else if (cause.code === "sign-in" && readOptions().token) {
    forgetToken();
    showFailure(cause, hadJoined, { label: "Join as a guest", run: join });
  } else if (["refused", "full"].includes(cause.code) && askedRoom() !== "main") {
    showFailure(cause, hadJoined, { label: "Go to the main room", run: joinMain }, again);
  } else {
    showFailure(cause, hadJoined, again);
  }
}

function joinMain() {
  chooseRoom("main");
  join();
}

/** Gives up the seat, and joins as the address and the stored name now say. */
function rejoin() {
  if (stage.showing) {
    afterClosing = join;
    client?.close();
  } else if (isJoining) {
    location.reload();
  } else {
    join();
  }
}

// A link that differs only in its token does not load the page again, and neither does Back after a private room.
addEventListener("hashchange", () => takeToken() && rejoin());
addEventListener("popstate", () => !location.hash && !(stage.showing && askedRoom() === client?.room) && rejoin());
// A page cannot tell a reload from its end, so the player keeps the seat for as long as the game allows.
addEventListener("pagehide", () => {
  if (!stage.showing) return;
  afterClosing = () => {};
  client?.close({ keepSeat: true });
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
join();
