// Bytes a second, by component and by client.

import { setText } from "../host/dom.js";
import { byId, setTexts, showList, showShare, tableRow } from "./dom.js";
import { bytes, playerName, sum } from "./format.js";

/** @import { Traffic, View } from "./types.d.ts" */

/** @param {number} bytesPerSecond */
const rate = (bytesPerSecond) => `${bytes(bytesPerSecond)}/s`;

/** @returns {View} */
export function trafficView() {
  return {
    async update(room) {
      /** @type {Traffic} */
      const traffic = await room.get("/traffic");
      showComponents(traffic.components);
      showClients(traffic.clients);
      const whyEmpty = (/** @type {string} */ reason) => (traffic.seconds ? reason : "Measuring starts with the next tick.");
      setText(byId("no-components"), traffic.components.length ? "" : whyEmpty("No update has been sent."));
      setText(byId("no-clients"), traffic.clients.length ? "" : whyEmpty("No client is connected."));
    },
    reset() {
      showComponents([]);
      showClients([]);
    },
  };
}

/** @param {Traffic["components"]} components */
function showComponents(components) {
  const total = sum(components.map((component) => component.sent));
  showList(byId("component-rows"), components.sort((a, b) => b.sent - a.sent), {
    key: (component) => component.name,
    make: () => tableRow("", "number", ""),
    fill(row, { name, sent }) {
      setTexts(row, name, rate(sent));
      showShare(row.children[2], sent / total);
    },
  });
}

/** @param {Traffic["clients"]} clients */
function showClients(clients) {
  const total = sum(clients.map((client) => client.sent));
  setText(byId("traffic-summary"), `whole frames, ${rate(total)} in all`);
  showList(byId("client-rows"), clients, {
    key: (client) => client.player,
    make: () => tableRow("", "number", "number", "wide"),
    fill(row, { player, name, sent, received }) {
      setTexts(row, playerName(player, name), rate(sent), rate(received));
      showShare(row.children[3], sent / total);
    },
  });
}
