// The admin token, and requests that carry it.

import { isSafeForToken } from "../../../../js/src/secrecy.js";

const TOKEN_KEY = "tickwire.adminToken";
const TIMEOUT_MS = 25_000; // the server gives up on a room after 20 s

/** The server's refusal of a request. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Moves a token out of the address bar, where it would be seen, copied and bookmarked. */
export function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) {
    setToken(token);
    history.replaceState(null, "", location.pathname + location.search);
  }
}

/** @param {string} token */
export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token.trim());
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN_KEY));
}

/** A header is bytes, and the server compares the token's UTF-8. */
function authorization() {
  const bytes = new TextEncoder().encode(sessionStorage.getItem(TOKEN_KEY) ?? "");
  return `Bearer ${String.fromCharCode(...bytes.filter((byte) => byte >= 0x20))}`;
}

/**
 * @template T
 * @param {string} path below /inspector/api/
 * @param {RequestInit} options
 * @returns {Promise<T>}
 */
export async function request(path, options) {
  if (!isSafeForToken(location)) throw new Refusal(403, "the admin token is not sent over plain HTTP");
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`api/${path}`, {
    ...options,
    headers: { Authorization: authorization() },
    signal: options.signal ? AbortSignal.any([options.signal, timeout]) : timeout,
  });
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response.json();
}
