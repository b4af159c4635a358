// Who the player is: what the page's address says, or else what the browser remembers.

import { askedRoom } from "./address.js";

const [NAME_KEY, TOKEN_KEY] = ["tickwire.name", "tickwire.token"];
const TRAITS = ["Brave", "Calm", "Eager", "Fuzzy", "Jolly", "Keen", "Lucky", "Merry", "Nimble", "Quick", "Sly", "Witty"];
const ANIMALS = ["Badger", "Crane", "Fox", "Gecko", "Heron", "Koala", "Lynx", "Moth", "Newt", "Otter", "Panda", "Wren"];

/** @returns {import("../../../../js/src/tickwire.js").ConnectOptions} */
export function readOptions() {
  const query = new URLSearchParams(location.search);
  takeToken();
  takeName();
  return {
    room: askedRoom(),
    keepSeat: true,
    name: recall("sessionStorage", NAME_KEY) || recall("localStorage", NAME_KEY) || inventName(),
    token: recall("sessionStorage", TOKEN_KEY),
    transport: /** @type {import("../../../../js/src/tickwire.js").Transport | undefined} */ (query.get("transport") || undefined),
  };
}

/**
 * Moves a token from the address, which people copy, to the tab, where it outlasts a reload.
 * @returns {boolean} whether there was one
 */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  remember("sessionStorage", TOKEN_KEY, token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** Moves a name from the address to the tab, so that a friend who gets the link does not join under it. */
function takeName() {
  const address = new URL(location.href);
  const name = address.searchParams.get("name");
  if (name === null) return;
  remember("sessionStorage", NAME_KEY, name);
  address.searchParams.delete("name");
  history.replaceState(history.state, "", address);
}

export function forgetToken() {
  remember("sessionStorage", TOKEN_KEY, "");
}

/** @param {string} name */
export function setName(name) {
  remember("localStorage", NAME_KEY, name);
  remember("sessionStorage", NAME_KEY, name);
}

function inventName() {
  const name = [TRAITS, ANIMALS].map((words) => words[Math.floor(Math.random() * words.length)]).join(" ");
  remember("localStorage", NAME_KEY, name);
  return name;
}

/** @type {Map<string, string>} what this page has stored, which it keeps even where storage is blocked */
const stored = new Map();

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
function recall(storage, key) {
  try {
    return stored.get(key) ?? window[storage].getItem(key) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string} value
 */
function remember(storage, key, value) {
  stored.set(key, value);
  try {
    window[storage].setItem(key, value);
  } catch {
    // It lasts as long as the page, then.
  }
}
