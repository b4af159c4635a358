// Loads the Go client, once for the page.

import { TickwireError, messageOf } from "./error.js";

/**
 * @typedef {object} Session A client that has joined, on the Go side.
 * @property {string} room
 * @property {string} kind
 * @property {number} tickRate
 * @property {() => Uint8Array | null | undefined} poll takes in what has arrived, and returns the news
 * @property {(number: number, command: string, paramsJSON: string) => void} send
 * @property {() => Uint8Array | null | undefined} show runs the predicted ticks that are due, and returns the news of what is shown
 * @property {(tick: number) => void} drawn says which tick the page draws, in a game without prediction
 * @property {(id: number) => number} confirmedId
 * @property {(moveX: number, moveY: number, pitch: number, yaw: number, buttons: number, pressed: number) => void} setInput
 * @property {() => import("./tickwire.js").Stats | undefined} stats
 * @property {() => void} close
 * @property {(name: string, ...args: unknown[]) => any} [modules] given a machine; see host/runner.js
 *
 * @typedef {object} JoinRequest
 * @property {string} host with its port
 * @property {string} room
 * @property {string} name
 * @property {string} token
 * @property {string} secret the guest's
 * @property {string} options as JSON
 * @property {import("./dial.js").Dial} dial
 * @property {object} [machine] makes the client run modules; see host/runner.js
 * @property {(session: Session) => void} joined
 * @property {(code: import("./tickwire.js").ErrorCode, reason: string) => void} failed
 *
 * @typedef {(request: JoinRequest) => void} Join
 *
 * @typedef {object} Globals What wasm_exec.js and the Go program use of the global object.
 * @property {new () => {importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} Go
 * @property {(join: Join) => void} [tickwireStarted]
 */

const globals = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

/** @type {Promise<Join> | undefined} */
let loading;

/**
 * @param {URL} server
 * @returns {Promise<Join>}
 */
export function loadRuntime(server) {
  loading ??= start(server).catch((thrown) => {
    loading = undefined;
    throw new TickwireError("failed", messageOf(thrown));
  });
  return loading;
}

/**
 * @param {URL} server
 * @returns {Promise<Join>}
 */
async function start(server) {
  // The stock page has asked for the wasm already, by an address with its hash.
  const preloaded = document.querySelector("link#wasm[rel=preload]")?.getAttribute("href");
  const response = await fetch(new URL(preloaded ?? "/client.wasm", server)).catch(() => {
    throw new Error(`the server at ${server.host} does not answer, or does not list this page's origin`);
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  const [program] = await Promise.all([WebAssembly.compileStreaming(response), import(new URL("/wasm_exec.js", server).href)]);
  const go = new globals.Go();
  const instance = await WebAssembly.instantiate(program, go.importObject);
  return new Promise((resolve, reject) => {
    globals.tickwireStarted = resolve;
    go.run(instance).then(() => reject(new Error("client.wasm has stopped")), reject);
    delete globals.tickwireStarted;
  });
}
