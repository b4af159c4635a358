// What the page says when there is no game to show, or the game stands still.

import { byId } from "./dom.js";

/** @typedef {{label: string, run(): void}} Remedy */

const TOAST_MS = 4000;

/** @type {Partial<Record<import("../../../../js/src/tickwire.js").ErrorCode, string>>} */
const TITLES = {
  "refused": "You cannot join this room",
  "sign-in": "Signing in has failed",
  "full": "The room is full",
  "busy": "The server is busy",
  "version": "This page is out of date",
  "replaced": "You have joined from somewhere else",
  "shutdown": "The server has stopped",
  "closed": "You have left",
};

let toastTimer = 0;

/**
 * @param {string} title
 * @param {string} [text]
 */
export function showWaiting(title, text = "") {
  show("waiting", title, text);
}

/**
 * @param {import("../../../../js/src/tickwire.js").TickwireError} cause
 * @param {boolean} hadJoined
 * @param {Remedy} remedy
 * @param {Remedy} [other]
 */
export function showFailure(cause, hadJoined, remedy, other) {
  show("failed", TITLES[cause.code] ?? (hadJoined ? "Disconnected" : "Could not join"), cause.message);
  Object.assign(byId("notice-button"), { hidden: false, textContent: remedy.label, onclick: remedy.run }).focus();
  if (other) Object.assign(byId("notice-other"), { hidden: false, textContent: other.label, onclick: other.run });
}

export function hideNotice() {
  byId("notice").hidden = true;
}

/** @param {boolean} isPaused */
export function showPause(isPaused) {
  byId("paused").hidden = !isPaused;
}

export function hideToast() {
  byId("toast").hidden = true;
}

/**
 * @param {string} text
 * @param {{stays?: boolean, ms?: number}} [options]
 */
export function showToast(text, { stays = false, ms = TOAST_MS } = {}) {
  Object.assign(byId("toast"), { hidden: false, textContent: text });
  clearTimeout(toastTimer);
  if (!stays) toastTimer = setTimeout(hideToast, ms);
}

/**
 * @param {string} className
 * @param {string} title
 * @param {string} text
 */
function show(className, title, text) {
  Object.assign(byId("notice"), { hidden: false, className });
  byId("notice-title").textContent = title;
  byId("notice-text").textContent = text;
  for (const id of ["notice-button", "notice-other", "toast", "paused"]) byId(id).hidden = true;
}
