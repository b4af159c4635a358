// The frame of the inspector: signing in, the chosen room, and the loop that refreshes the open view.

import { setText } from "../host/dom.js";
import { isSafeForToken } from "../../../../js/src/secrecy.js";
import { Refusal, hasToken, request, setToken, takeTokenFromAddress } from "./api.js";
import { commandsView } from "./commands.js";
import { byId, control, showOptions } from "./dom.js";
import { entitiesView } from "./entities.js";
import { errorsView } from "./errors.js";
import { count } from "./format.js";
import { playersView } from "./players.js";
import { Tabs } from "./tabs.js";
import { ticksView } from "./ticks.js";
import { trafficView } from "./traffic.js";

/** @import { Overview, RoomInfo, Rules, Shell, View } from "./types.d.ts" */

const REFRESH_MS = 300;
const RETRY_MS = 1000;
const LATE_MS = 3000;
/** A slow refresh is followed by a rest of this many times its length, to spare a large room. */
const REST = 3;

const roomSelect = control("room", HTMLSelectElement);
const tokenInput = control("token", HTMLInputElement);

let roomName = new URLSearchParams(location.search).get("room") || "main";
let isPaused = false;
/** @type {{version: string, rules: Rules} | null} */
let declared = null;
/** Which start of the room the views' ids belong to. */
let run = "";
let running = new AbortController();
let timer = 0;

/** @type {Shell} */
const shell = { refresh, post, showFailure };
const entities = entitiesView(shell);
/** @type {Record<string, View>} */
const views = {
  entities,
  players: playersView((player) => {
    entities.seeAs(player);
    tabs.open("entities", true);
  }),
  ticks: ticksView(),
  traffic: trafficView(),
  errors: errorsView(shell),
  commands: commandsView(shell),
};
const tabs = new Tabs(Object.keys(views), () => {
  views.traffic.reset?.(); // its rates are those of the last time that it was open
  refresh();
});

function roomPath() {
  return `rooms/${encodeURIComponent(roomName)}`;
}

/** @param {string} path @param {object} [body] */
async function post(path, body) {
  await request(roomPath() + path, { method: "POST", body: body && JSON.stringify(body) });
  refresh();
}

/** Refreshes the page now, and from then on while it is visible. */
async function refresh() {
  running.abort();
  clearTimeout(timer);
  if (document.hidden || !byId("sign-in").hidden) return;
  const { signal } = (running = new AbortController());
  const began = performance.now();
  timer = window.setTimeout(() => setState("Waiting", "warn"), LATE_MS);
  let rest = RETRY_MS;
  try {
    await update(signal);
    rest = Math.max(REFRESH_MS, REST * (performance.now() - began));
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
  if (signal.aborted) return;
  clearTimeout(timer);
  timer = window.setTimeout(refresh, rest);
}

/** @param {AbortSignal} signal */
async function update(signal) {
  /** @type {RoomInfo[]} */
  const rooms = await request("rooms", { signal });
  byId("app").hidden = false;
  showOptions(roomSelect, rooms.map((room) => [room.name, `${room.name} · ${room.players}/${room.maxPlayers}${room.paused ? " · paused" : ""}`]), roomName);
  /** @type {<T>(path: string) => Promise<T>} */
  const get = (path) => request(roomPath() + path, { signal });
  /** @type {Overview} */
  const overview = await get("");
  if (run !== overview.run) {
    [run, declared] = [overview.run, null];
    for (const view of Object.values(views)) view.forgetIds?.();
  }
  if (declared?.version !== overview.version) declared = { version: overview.version, rules: await get("/rules") };
  showOverview(overview, rooms.some((room) => room.name === roomName && room.paused));
  await views[tabs.current].update({ overview, rules: declared.rules, get });
  showTrouble("");
}

/** @param {Overview} overview @param {boolean} paused */
function showOverview(overview, paused) {
  isPaused = paused;
  setState(paused ? "Paused" : "Running", paused ? "warn" : "good");
  setText(byId("pause"), paused ? "Resume" : "Pause");
  byId("pause").classList.toggle("primary", paused);
  setText(byId("tick"), count(overview.tick));
  setText(byId("entity-count"), count(overview.entities));
  setText(byId("player-count"), count(overview.players.length));
  setText(byId("error-count"), overview.errors ? count(overview.errors) : "");
  setText(byId("switched-off"), `Switched off after three overruns in a row, until a reload or a restart: ${overview.switchedOff.join(", ")}`);
  byId("switched-off").hidden = overview.switchedOff.length === 0;
}

/** @param {string} text @param {string} tone */
function setState(text, tone) {
  setText(byId("state"), text);
  byId("state").className = `badge ${tone}`;
}

/** @param {string} text empty for none */
function showTrouble(text) {
  setText(byId("trouble"), text);
  byId("trouble").hidden = !text;
  byId("app").classList.toggle("stale", Boolean(text));
}

/** @param {unknown} error */
function showFailure(error) {
  declared = null; // the server may come back with another game
  if (error instanceof Refusal && error.status === 401) {
    setToken("");
    askForToken("The server did not accept the token. If it draws its own, each start has a new one.");
    return;
  }
  byId("app").hidden = false;
  if (error instanceof Refusal) {
    setState("Unavailable", "bad");
    showTrouble(`Room ${roomName}: ${error.message}.`);
  } else {
    setState("Offline", "bad");
    showTrouble("The server does not answer. This is the last that was seen of it. Trying again…");
  }
}

/** @param {string} problem */
function askForToken(problem) {
  byId("app").hidden = true;
  byId("sign-in").hidden = false;
  setText(byId("sign-in-problem"), problem);
  tokenInput.focus();
}

function start() {
  takeTokenFromAddress();
  if (!isSafeForToken(location)) {
    setToken("");
    byId("sign-in-fields").hidden = true;
    askForToken("This page came over plain HTTP, so it will not send the admin token. Open it at localhost, through a tunnel if need be, or serve with --cert.");
  } else if (!hasToken()) {
    askForToken("");
  } else {
    byId("sign-in").hidden = true;
    refresh();
  }
}

/** @param {KeyboardEvent} event */
function runShortcut(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || byId("app").hidden) return;
  const view = Object.keys(views)[Number(event.key) - 1];
  if (view) tabs.open(view, true);
  else if (event.key.toLowerCase() === "p") byId("pause").click();
  else if (event.key === ".") byId("step").click();
  else if (event.key === "/") {
    tabs.open("entities");
    byId("search").focus();
  } else return;
  event.preventDefault();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(tokenInput.value);
  tokenInput.value = "";
  start();
});
roomSelect.addEventListener("change", () => {
  roomName = roomSelect.value;
  declared = null;
  history.replaceState(null, "", `?${new URLSearchParams({ room: roomName })}`);
  for (const view of Object.values(views)) view.reset?.();
  refresh();
});
byId("pause").addEventListener("click", () => post(isPaused ? "/resume" : "/pause").catch(showFailure));
byId("step").addEventListener("click", () => post("/step").catch(showFailure));
document.addEventListener("keydown", runShortcut);
document.addEventListener("visibilitychange", refresh);
window.addEventListener("hashchange", start);
start();
