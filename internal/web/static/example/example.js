// A table of the objects that have a Position. An engine would keep a mesh where this keeps a row.

import { connect } from "../tickwire.js";

const status = /** @type {HTMLElement} */ (document.querySelector("#status"));
const table = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
const [command, params] = document.querySelectorAll("input");

/** @type {Map<number, HTMLTableRowElement>} */
const rows = new Map();

/** @param {string} text */
function log(text) {
  document.querySelector("#log")?.prepend(Object.assign(document.createElement("li"), { textContent: text }));
}

/** @param {import("../tickwire.js").Entity} entity */
function showRow({ id, asset, components: { Position } }) {
  const row = rows.get(id) ?? table.insertRow();
  rows.set(id, row);
  row.replaceChildren();
  const place = [Position.x, Position.y, Position.z].map((n) => n.toFixed(1)).join(", ");
  for (const text of [String(id), asset, place]) row.insertCell().textContent = text;
}

const room = new URLSearchParams(location.search).get("room") || "main";
export const client = await connect({ room, name: "Example" }).catch((cause) => {
  status.textContent = cause.message;
  throw cause;
});

client.onAdded("Position", showRow);
client.onChanged("Position", showRow);
client.onRemoved("Position", ({ id }) => {
  rows.get(id)?.remove();
  rows.delete(id);
});

client.onNotification("died", (data, about) => log(`entity ${about} died with a score of ${data.score}`));
client.onTick((tick) => (status.textContent = `Room ${client.room}, tick ${tick}, over ${client.transport}`));
client.onStatus(log);
client.onClose((cause) => (status.textContent = `Closed: ${cause.message}`));

document.forms[0].addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await client.send(command.value, JSON.parse(params.value || "{}"));
    log(`${command.value}: done`);
  } catch (cause) {
    log(`${command.value}: ${cause}`);
  }
});
