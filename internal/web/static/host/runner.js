// The modules of one client, which run in the wasm. wasm/modules.go answers these calls, once the wasm has come.

import { join } from "../../../../js/src/client.js";
import { storage } from "./storage.js";

/**
 * @typedef {{r: number, g: number, b: number, a: number}} Color
 * @typedef {boolean | number | Color} Value
 * @typedef {Record<string, Value>} Values by their settings' keys
 *
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} label
 * @property {"bool" | "number" | "color" | "enum" | "maskenum"} type
 * @property {Value} value
 * @property {Value} default
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [options]
 *
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {boolean} isReflex
 * @property {boolean} isFromGame
 * @property {"offered" | "starting" | "running" | "reloading" | "refused" | "stopped"} state
 * @property {string} reason why it is refused or stopped, or why its new version was
 * @property {boolean} isAtFault the reason is a fault, and not that another module was chosen
 * @property {string} problem an endless top level, or the latest error in a callback of main.lua
 * @property {Setting[]} settings
 *
 * @typedef {{label: string, files: {path: string, bytes: Uint8Array}[]}} Folder
 */

export class Runner {
  /** @param {import("../../../../js/src/tickwire.js").ConnectOptions} options */
  static async join(options) {
    return new Runner(await join(options, { language: navigator.language, storage }));
  }

  /** @param {import("../../../../js/src/client.js").Client} client */
  constructor(client) {
    this.client = client;
  }

  /**
   * @param {object} input a bridge.PageInput
   * @returns {Uint8Array | undefined} for output.js
   */
  frame(input) {
    this.client.show();
    return this.#call("frame", JSON.stringify(input));
  }

  /**
   * @param {number} asset
   * @returns {Uint8Array<ArrayBuffer>}
   */
  takeAsset(asset) {
    return this.#call("asset", asset);
  }

  saveStorage() {
    this.#call("save");
  }

  /** @returns {Listing[]} */
  list() {
    return JSON.parse(this.#call("list") ?? "[]");
  }

  /** @param {Record<string, Values>} settings by module, for those that start from now on */
  recall(settings) {
    this.#call("recall", JSON.stringify(settings));
  }

  /** @param {string} name of one of the game's Reflex modules */
  choose(name) {
    this.#call("choose", name);
  }

  /**
   * @param {Folder} folder
   * @returns {{name: string, isReflex: boolean} | undefined}
   */
  load({ label, files }) {
    return this.#call("load", label, files);
  }

  /**
   * @param {string} name
   * @param {Values} values
   */
  configure(name, values) {
    this.#call("configure", name, JSON.stringify(values));
  }

  /** @param {string} name */
  remove(name) {
    this.#call("remove", name);
  }

  /**
   * @param {string} name
   * @param {...unknown} args
   */
  #call(name, ...args) {
    const result = this.client.sidecar.callModules(name, ...args);
    if (result instanceof Error) throw result;
    return result;
  }
}
