// Loads the wasm program, once for the page. internal/web/wasm is its source.

import { TickwireError, messageOf } from "./error.js";

/**
 * @typedef {object} Game One client's Lua, on the Go side.
 * @property {(frame: Uint8Array, handshakeMs: number) => void} welcome
 * @property {(frame: Uint8Array) => void} rules
 * @property {(frame: Uint8Array, ageMs: number) => number[] | null} frame returns the places of the notifications that were predicted
 * @property {(frame: Uint8Array) => void} message
 * @property {(frame: Uint8Array, tick: number) => void} sent
 * @property {(number: number, code?: string, reason?: string) => void} settle gives the outcome of what it has submitted
 * @property {() => void} disconnect
 * @property {() => void} leave
 * @property {() => void} close
 * @property {() => number} nextTick
 * @property {() => number} corrections
 * @property {() => void} runTicks
 * @property {(tick: number) => Uint8Array} show runs the ticks that are due, and returns the changes for overlay.js
 * @property {(name: string, ...args: unknown[]) => any} modules see host/runner.js
 *
 * @typedef {object} Page What a Game needs of the page.
 * @property {string} origin the server's host name
 * @property {object} [machine] makes the game run modules; see host/runner.js
 * @property {() => void} started says that the game holds its first view
 * @property {() => void} predicting says that the predicted rules run
 * @property {(number: number, type: number, body: Uint8Array) => string} submit returns why it has failed, or ""
 * @property {(fields: import("./tickwire.js").Input) => string} setInput likewise
 * @property {(tape: Uint8Array) => void} notify passes on a predicted notification
 * @property {import("./sidecar.js").Link} link
 *
 * @typedef {(page: Page) => Game} NewGame
 *
 * @typedef {object} Globals What wasm_exec.js and the Go program use of the global object.
 * @property {new () => {importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} Go
 * @property {(newGame: NewGame) => void} [tickwireStarted]
 */

const globals = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

/** A download that breaks off is tried again after these pauses, which last as long as a session goes on reconnecting. */
const RETRY_MS = [500, 1000, 2000, 4000, 8000, 16000, 32000];

/** @type {Promise<NewGame> | undefined} */
let loading;

/**
 * @param {URL} server
 * @returns {Promise<NewGame>}
 */
export function loadWasm(server) {
  loading ??= start(server).catch((thrown) => {
    loading = undefined;
    throw new TickwireError("failed", messageOf(thrown));
  });
  return loading;
}

/**
 * @param {URL} server
 * @returns {Promise<NewGame>}
 */
async function start(server) {
  const program = await download(server, 0);
  const go = new globals.Go();
  const instance = await WebAssembly.instantiate(program, go.importObject);
  return new Promise((resolve, reject) => {
    globals.tickwireStarted = resolve;
    go.run(instance).finally(() => (loading = undefined)).then(() => reject(new Error("client.wasm has stopped")), reject);
    delete globals.tickwireStarted;
  });
}

/**
 * Compiles the program, and loads the script that it needs.
 * @param {URL} server
 * @param {number} failures how many tries have broken off
 * @returns {Promise<WebAssembly.Module>}
 */
async function download(server, failures) {
  // The stock page has asked for the wasm already, by an address with its hash.
  const preloaded = /** @type {HTMLLinkElement | null | undefined} */ (globalThis.document?.querySelector("link#wasm[rel=preload]"));
  // A browser remembers an import that has failed, so each try needs another address.
  const support = new URL(failures > 0 ? `/wasm_exec.js?try=${failures}` : "/wasm_exec.js", server).href;
  try {
    const response = await fetch(preloaded?.href ?? new URL("/client.wasm", server));
    if (!response.ok) throw new Error((await response.text()).trim());
    return (await Promise.all([WebAssembly.compileStreaming(response), import(/* @vite-ignore */ support)]))[0];
  } catch (thrown) {
    if (!(thrown instanceof TypeError)) throw thrown; // A network's failure is a TypeError.
    if (failures === RETRY_MS.length) throw new Error(`client.wasm does not load from ${server.host}: ${thrown.message}`, { cause: thrown });
    await new Promise((resume) => setTimeout(resume, RETRY_MS[failures]));
    return download(server, failures + 1);
  }
}
