import { explain } from "./storage.js";

/**
 * @typedef {object} Contents
 * @property {{name: string, isFromGame: boolean}} [reflex] the chosen Reflex module
 * @property {{[module: string]: import("./runner.js").Values}} [settings]
 */

/** The choice of a Reflex module and the modules' settings for one game, in localStorage. */
export class Saved {
  #key;
  #complain;

  /**
   * @param {string} game
   * @param {(trouble: string) => void} complain
   */
  constructor(game, complain) {
    this.#key = `tickwire/modules/${game}`;
    this.#complain = complain;
  }

  /**
   * Reads afresh, since another tab may have written.
   * @returns {Contents}
   */
  read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "{}") ?? {};
    } catch (thrown) {
      this.#complain(`The saved choices cannot be read: ${explain(thrown)}`);
      return {};
    }
  }

  /** @param {Contents} changes */
  write(changes) {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ ...this.read(), ...changes }));
    } catch (thrown) {
      this.#complain(`This is not kept for the next visit: ${explain(thrown)}`);
    }
  }
}
