import { element, setText } from "../host/dom.js";
import { byId, setTexts, showList, tableRow } from "./dom.js";
import { bytes, playerName } from "./format.js";

/** @import { Player, View } from "./types.d.ts" */

/** @param {(player: Player) => void} seeAs @returns {View} */
export function playersView(seeAs) {
  /** @param {Player} player */
  function makeRow(player) {
    const row = tableRow("", "dim wide", "", "number", "number wide", "number wide", "number wide", "number", "number wide", "number");
    const button = element("button", "link", "View");
    button.title = "Show what this player is sent";
    button.addEventListener("click", () => seeAs(player));
    row.children[2].append(element("span"));
    row.children[9].append(button);
    return row;
  }

  return {
    update({ overview: { players } }) {
      showList(byId("player-rows"), players, { key: (player) => player.id, make: makeRow, fill: fillRow });
      byId("no-players").hidden = players.length > 0;
    },
    forgetIds: () => byId("player-rows").replaceChildren(),
  };
}

/** @param {HTMLElement} row @param {Player} player */
function fillRow(row, player) {
  setTexts(row, playerName(player.id, player.name), player.identity || "guest");
  const [state, tone] = stateOf(player);
  const badge = row.children[2].children[0];
  setText(badge, state);
  badge.className = `badge ${tone}`;
  const link = [`${player.roundTripMs} ms`, `${player.lagMs} ms`, String(player.lateInputs), String(player.corrections)];
  [...link, bytes(player.bytesSent), bytes(player.bytesReceived)].forEach((text, i) => {
    setText(row.children[3 + i], player.connected ? text : "–");
  });
}

/** @param {Player} player */
function stateOf(player) {
  if (!player.connected) return ["offline", "dim"];
  return player.behind ? ["behind", "warn"] : ["online", "good"];
}
