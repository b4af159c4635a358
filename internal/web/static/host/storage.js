// Modules' Storage, in localStorage. The Go client calls it, and cannot catch: errors are returned.

import { messageOf } from "../../../../js/src/error.js";

const PREFIX = "tickwire/storage/";

export const storage = {
  /** @param {string} key */
  load: (key) => attempt(() => localStorage.getItem(PREFIX + key)),

  /**
   * @param {string} key
   * @param {string} text
   */
  save: (key, text) => attempt(() => localStorage.setItem(PREFIX + key, text)),

  /** @param {string} key */
  setAside: (key) =>
    attempt(() => {
      let copy = 1;
      while (localStorage.getItem(`${PREFIX}${key}.damaged-${copy}`) !== null) copy++;
      const aside = `${PREFIX}${key}.damaged-${copy}`;
      localStorage.setItem(aside, localStorage.getItem(PREFIX + key) ?? "");
      localStorage.removeItem(PREFIX + key);
      return `${aside} in localStorage`;
    }),
};

/**
 * @template T
 * @param {() => T} work
 * @returns {T | Error}
 */
function attempt(work) {
  try {
    return work();
  } catch (thrown) {
    return new Error(explain(thrown));
  }
}

/** @param {unknown} thrown by one of the browser's stores */
export function explain(thrown) {
  const isFull = thrown instanceof DOMException && thrown.name === "QuotaExceededError";
  return isFull ? "the browser's storage for this site is full" : messageOf(thrown);
}
