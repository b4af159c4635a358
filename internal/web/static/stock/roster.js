// The corner that names the game and lists its players.

import { element } from "../host/dom.js";
import { byId } from "./dom.js";

/** @typedef {import("../../../../js/src/tickwire.js").Client} Client */

const MAX_LISTED = 100;
const TRANSPORTS = { webtransport: "WebTransport", websocket: "WebSocket" };

/** @param {string} gameName */
export function setUpRoster(gameName) {
  document.title = `${gameName} · Tickwire`;
  byId("game").textContent = gameName;
  // With the focus, the summary would take Space and Enter from the game.
  byId("roster").querySelector("summary")?.addEventListener("mousedown", (event) => event.preventDefault());
}

/** @param {Client} client */
export function showRoster(client) {
  let isStale = false;
  const markStale = () => void (isStale = true);
  client.onAdded("Player", markStale);
  client.onChanged("Player", markStale);
  client.onRemoved("Player", markStale);
  client.onTick(() => {
    if (isStale) list(client);
    isStale = false;
  });
  client.onStatus((status) => showLine(client, status === "reconnecting"));
  client.onMove(() => showLine(client, false));
  byId("roster").hidden = false;
  list(client);
  showLine(client, false);
}

/** @param {Client} client */
function list(client) {
  const players = client.query("Player").sort((a, b) => Number(b.id === client.player) - Number(a.id === client.player));
  const rows = players.slice(0, MAX_LISTED).map(({ id, components: { Player } }) => {
    return element("li", id === client.player ? "own" : Player.connected ? "" : "away", Player.name);
  });
  if (players.length > MAX_LISTED) rows.push(element("li", "more", `and ${players.length - MAX_LISTED} more`));
  byId("players").replaceChildren(...rows);
  byId("count").textContent = players.length === 1 ? "1 player" : `${players.length} players`;
}

/**
 * @param {Client} client
 * @param {boolean} isLost
 */
function showLine(client, isLost) {
  byId("roster").classList.toggle("lost", isLost);
  byId("line").textContent = `Room ${client.room} · ${TRANSPORTS[client.transport]}`;
}
