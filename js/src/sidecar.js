import { Backlog } from "./backlog.js";
import { messageOf } from "./error.js";
import { Frame, frameOf } from "./frames.js";
import { Overlay } from "./overlay.js";
import { Tape } from "./tape.js";
import { loadWasm } from "./wasm.js";

/**
 * @typedef {import("./wasm.js").Game} Game
 * @typedef {import("./overlay.js").Shown} Shown
 *
 * @typedef {object} Link What the sidecar needs of the session.
 * @property {ReadonlyMap<number, unknown>} entities the confirmed ones
 * @property {(tick: number) => void} sendStamp
 * @property {(frame: Uint8Array) => void} sendFrame for a frame without a sequence number
 * @property {() => void} askTiming
 * @property {() => void} resync
 * @property {(type: number, body: Uint8Array, done: (fault?: import("./tickwire.js").TickwireError) => void) => void} submit
 *   numbers and sends a command or a message, or throws
 * @property {(fields: import("./tickwire.js").Input) => void} setInput
 * @property {(name: string, about: number | null, data: any) => void} notify
 */

/** With this, the server does not take a Resync for the report of a fault. */
const NOTHING_IS_WRONG = 1;

/**
 * Runs a client's Lua beside its session: the predicted rules, and on the stock page the modules. It loads the wasm once
 * there is Lua to run, and keeps a backlog of what the session has told it until the wasm has come.
 */
export class Sidecar {
  /** Whether predicted rules run, or have run. It goes back to false only if the wasm stops. */
  isPredicted = false;
  /** @type {Promise<void>} resolves once Lua can run, and rejects if the wasm cannot be had */
  ready;

  /** @type {"idle" | "loading" | "attached" | "ended"} */
  #state = "idle";
  /** @type {Game | undefined} */
  #game;
  #backlog = new Backlog();
  #hasTicksQueued = false;
  #overlay = new Overlay();
  #server;
  #link;
  #machine;
  #started = () => {};
  /** @type {(cause: unknown) => void} */
  #failed = () => {};

  /**
   * @param {URL} server
   * @param {Link} link
   * @param {object} [machine] for the host of modules
   */
  constructor(server, link, machine) {
    this.#server = server;
    this.#link = link;
    this.#machine = machine;
    this.ready = new Promise((resolve, reject) => ([this.#started, this.#failed] = [resolve, reject]));
    this.ready.catch((cause) => console.warn(`Tickwire plays on without Lua: ${messageOf(cause)}`));
    if (machine) this.#load();
  }

  /** How often the server has contradicted the prediction. */
  get corrections() {
    return this.#call((game) => game.corrections()) ?? 0;
  }

  /**
   * @param {Uint8Array} frame
   * @param {number} handshakeMs
   */
  welcome(frame, handshakeMs) {
    this.#tell("welcome", (game, kept) => game.welcome(kept, handshakeMs), frame);
  }

  /** @param {Uint8Array} frame */
  rules(frame) {
    // Node has no location. It draws nothing, and so does without prediction.
    if (frame.length > 1 && globalThis.location) this.#load();
    this.#tell("rules", (game, kept) => game.rules(kept), frame);
  }

  /**
   * @param {Uint8Array} frame a keyframe or a batch
   * @param {number} now
   * @returns {number[]} the places of the frame's notifications that the player has heard already
   */
  frame(frame, now) {
    if (this.#state === "idle" || !this.#backlog.admits(frame)) return [];
    const heard = this.#tell("frame", (game, kept) => game.frame(kept, performance.now() - now), frame);
    this.#queueTicks();
    return heard ?? [];
  }

  /** @param {Uint8Array} frame */
  message(frame) {
    if (this.#machine) this.#tell("message", (game, kept) => game.message(kept), frame);
  }

  /** Returns the tick to stamp on a command or an input that is given now, or 0. */
  nextTick() {
    return this.isPredicted ? (this.#call((game) => game.nextTick()) ?? 0) : 0;
  }

  /**
   * @param {Uint8Array} frame a command or an input
   * @param {number} tick its stamp
   */
  sent(frame, tick) {
    // An input holds until the next. A command from before the wasm is merely not predicted.
    if (this.#game || frame[0] === Frame.INPUT) this.#tell("sent", (game, kept) => game.sent(kept, tick), frame);
  }

  disconnect() {
    this.#tell("disconnect", (game) => game.disconnect());
  }

  /** Says that the player is on the way to another room. */
  leave() {
    this.#tell("leave", (game) => game.leave());
  }

  /** Ends the modules, which may send their last messages. */
  close() {
    if (this.#state === "ended") return;
    this.#state = "ended";
    this.#call((game) => game.close());
    this.#game = undefined;
    this.#backlog = new Backlog();
  }

  /**
   * Runs the predicted ticks that are due, and returns the playback with the predicted objects in it.
   * @param {Shown} playback
   * @returns {Shown}
   */
  layOver(playback) {
    if (this.isPredicted) this.#call((game) => this.#overlay.read(new Tape(game.show(playback.tick))));
    return this.isPredicted ? this.#overlay.layOver(playback, this.#link.entities) : playback;
  }

  /** @param {number} id of a shown object */
  confirmedId(id) {
    return this.#overlay.confirmedId(id);
  }

  /**
   * For host/runner.js alone. It returns nothing while no Lua can run.
   * @param {string} name
   * @param {...unknown} args
   */
  callModules(name, ...args) {
    return this.#call((game) => game.modules(name, ...args));
  }

  /**
   * Makes a call on the game, or keeps it until the wasm has come.
   * @template T
   * @param {import("./backlog.js").Kind} kind
   * @param {(game: Game, frame: Uint8Array) => T} call
   * @param {Uint8Array} frame
   */
  #tell(kind, call, frame = new Uint8Array()) {
    if (this.#game) return this.#call((game) => call(game, frame));
    if (this.#state === "idle") this.#backlog.forget(kind); // While there is no Lua, the backlog must not grow.
    if (this.#state !== "ended") this.#backlog.add(kind, call, frame);
    return undefined;
  }

  /**
   * Calls the game, if there is one. A wasm that has stopped, as for lack of memory, must not take the session with it.
   * @template T
   * @param {(game: Game) => T} call
   */
  #call(call) {
    try {
      return this.#game && call(this.#game);
    } catch (thrown) {
      [this.#state, this.#game, this.#overlay, this.isPredicted] = ["ended", undefined, new Overlay(), false];
      console.error("Tickwire plays on without Lua:", thrown);
      return undefined;
    }
  }

  #load() {
    if (this.#state !== "idle") return;
    this.#state = "loading";
    loadWasm(this.#server).then((newGame) => this.#state === "loading" && this.#attach(newGame)).catch((cause) => {
      this.close();
      this.#failed(cause);
    });
  }

  /** @param {import("./wasm.js").NewGame} newGame */
  #attach(newGame) {
    const game = newGame({
      origin: this.#server.hostname.replace(/^\[|]$/g, ""), machine: this.#machine, link: this.#link, started: this.#started,
      predicting: () => (this.isPredicted = true),
      submit: (number, type, body) => attempt(() => {
        this.#link.submit(type, body, (fault) => this.#call((game) => game.settle(number, fault?.code, fault?.message)));
      }),
      setInput: (fields) => attempt(() => this.#link.setInput(fields)),
      notify: (bytes) => {
        const tape = new Tape(bytes);
        queueMicrotask(() => this.#link.notify(tape.next(), tape.next(), tape.next())); // A handler must not run inside Go.
      },
    });
    [this.#state, this.#game] = ["attached", game];
    this.#backlog.replay(game);
    if (this.#backlog.hasGap) this.#link.sendFrame(frameOf(Frame.RESYNC, NOTHING_IS_WRONG));
    this.#queueTicks();
  }

  /** However many frames have come together, the prediction replays once. */
  #queueTicks() {
    if (!this.isPredicted || this.#hasTicksQueued) return;
    this.#hasTicksQueued = true;
    queueMicrotask(() => {
      this.#hasTicksQueued = false;
      this.#call((game) => game.runTicks());
    });
  }
}

/**
 * Returns why some work has failed, or "". An exception must not pass through Go.
 * @param {() => void} work
 */
function attempt(work) {
  try {
    work();
    return "";
  } catch (thrown) {
    return messageOf(thrown);
  }
}
