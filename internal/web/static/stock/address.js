// The room in the page's address. The address always names the room that the player is in, so that it can be shared.

const MAIN = "main";

/** Returns the room to ask for. */
export function askedRoom() {
  return new URLSearchParams(location.search).get("room")?.toLowerCase() || MAIN;
}

/**
 * Puts the room that the player is in into the address.
 * @param {string} room
 */
export function showRoom(room) {
  const asked = askedRoom();
  const state = room === asked ? history.state : { fallback: asked.startsWith("*") ? asked : MAIN };
  history.replaceState(state, "", addressOf(room, location.href));
}

/**
 * A room that the server has chosen may be closed or gone by the next reload. This puts another into the address.
 * @returns {boolean} false if the player has chosen the room, or if there is no other
 */
export function fallBack() {
  const fallback = history.state?.fallback;
  if (!fallback || fallback === askedRoom()) return false;
  history.replaceState(null, "", addressOf(fallback, location.href));
  return true;
}

/**
 * Makes a room the player's choice. The browser's Back button leads to the room before.
 * @param {string} room
 */
export function chooseRoom(room) {
  history.pushState(null, "", addressOf(room, location.href));
}

/** Returns a room's name that nobody can guess. */
export function inventRoom() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (byte % 32).toString(32)).join("");
}

/**
 * Returns a link to a room, without this player's own options.
 * @param {string} room
 */
export function invitationTo(room) {
  return addressOf(room, location.origin + location.pathname);
}

/**
 * @param {string} room
 * @param {string} base
 */
function addressOf(room, base) {
  const address = new URL(base);
  if (room === MAIN) address.searchParams.delete("room");
  else address.searchParams.set("room", room);
  return address.href;
}
