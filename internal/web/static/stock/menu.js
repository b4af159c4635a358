// The controls under the list of players: the player's name, the invitation and the private room.

import { messageOf } from "../../../../js/src/error.js";
import { dropFocus } from "../host/controls.js";
import { chooseRoom, inventRoom, invitationTo } from "./address.js";
import { byId } from "./dom.js";
import { setName } from "./identity.js";
import { showToast } from "./notice.js";

/** The end of the refusal from a game that has no OnRename. */
const NO_RENAMING = "only when a player joins";

const roster = /** @type {HTMLDetailsElement} */ (byId("roster"));
const nameField = /** @type {HTMLInputElement} */ (byId("name"));
const linkField = /** @type {HTMLInputElement} */ (byId("link"));

/**
 * @param {import("../../../../js/src/tickwire.js").Client} client
 * @param {import("./scene.js").Game} game
 * @param {() => void} rejoin leaves, and joins as the address and the stored name say
 */
export function setUpMenu(client, game, rejoin) {
  const ownName = () => client.entities.get(client.player)?.components.Player?.name ?? "";
  const reset = () => {
    nameField.value = ownName();
    linkField.value = invitationTo(client.room);
    byId("refusal").hidden = true;
  };
  reset();
  client.onMove(reset);
  roster.ontoggle = () => roster.open || reset();
  roster.onkeydown = (event) => void (event.key === "Escape" && close());

  byId("rename").onsubmit = async (event) => {
    event.preventDefault();
    const name = nameField.value.trim();
    try {
      if (name && name !== ownName()) {
        await client.send("$rename", { name });
        setName(name);
      }
      close();
    } catch (thrown) {
      showRefusal(messageOf(thrown), name, rejoin);
    }
  };
  byId("invite").onsubmit = copyInvitation;
  byId("private").hidden = game.fixedRooms === true;
  byId("private").onclick = () => {
    chooseRoom(inventRoom());
    dropFocus();
    rejoin(); // The menu stays open, and shows the new room's invitation.
  };
}

function close() {
  roster.open = false;
  dropFocus();
}

/**
 * @param {string} reason
 * @param {string} name the one that was refused
 * @param {() => void} rejoin
 */
function showRefusal(reason, name, rejoin) {
  byId("refusal").hidden = false;
  byId("refusal-text").textContent = `Not renamed: ${reason}`;
  byId("join-anew").hidden = !reason.endsWith(NO_RENAMING);
  byId("join-anew").onclick = () => {
    setName(name);
    close();
    rejoin();
  };
}

/** @param {Event} event */
async function copyInvitation(event) {
  event.preventDefault();
  try {
    await navigator.clipboard.writeText(linkField.value);
    showToast("The invitation is copied");
    close();
  } catch {
    linkField.select(); // A page over plain HTTP has no clipboard.
    showToast("Copy the selected link");
  }
}
