import { Connection } from "./connection.js";
import { TickwireError } from "./error.js";
import { Frame, contentOf, helloFrame, readClose, readTexts, readWelcome } from "./frames.js";

/** The server may hold a Hello for 20 seconds while it waits for the room. */
const [WELCOME_TIMEOUT_MS, SILENCE_MS] = [25000, 3000];
/** How long the link goes on trying: before its first Welcome, and after one. */
const [JOIN_FOR_MS, RECONNECT_FOR_MS] = [10000, 60000];
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 2000];
/** A busy node may be waiting for a dead node's lease to end, so it is asked this often in a row. */
const BUSY_TRIES = 4;
const MAX_TRANSFERS = 4;
const NONE = new Uint8Array();

/**
 * @typedef {object} LinkEvents
 * @property {() => import("./frames.js").Request & {answered: number}} greeting gives the session's part of a Hello
 * @property {(welcome: import("./frames.js").Welcome, handshakeMs: number) => void} welcomed
 * @property {(frame: Uint8Array) => void} received
 * @property {() => void} caughtUp follows the frames that have arrived together
 * @property {(fault: string, isDamaged: boolean) => void} lost tells of the end of a connection that had its Welcome
 * @property {(reason: string, wasOnline: boolean) => void} transferred tells that the player has left the room for another
 * @property {(cause: TickwireError) => void} failed tells that the link has given up
 */

/** Keeps a player connected: it dials, says Hello, follows redirects and moves, and dials again after a loss. */
export class Link {
  /** Whether the connection has had its Welcome. */
  isOnline = false;

  /** @type {Connection | undefined} */
  #connection;
  /** The node that is asked first. */
  #home;
  /** The address that the page has given. It may be a name for many nodes, or a node too new to be listed. */
  #given;
  /** @type {string[]} the addresses to try in turn */
  #nodes;
  #hasJoined = false;
  #isStopped = false;
  /** These count since the last Welcome. */
  #tries = 0;
  #transfers = 0;
  #helloAt = 0;
  #deadline = performance.now() + JOIN_FOR_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #dial;
  #events;

  /**
   * @param {import("./dial.js").Dial} dial
   * @param {string} host
   * @param {import("./frames.js").Seat} seat
   * @param {LinkEvents} events
   */
  constructor(dial, host, seat, events) {
    this.seat = seat;
    this.#dial = dial;
    this.#events = events;
    this.#home = this.#given = host;
    this.#nodes = [host];
    this.#connect(host, 0);
  }

  /**
   * Drops the frame while there is no connection.
   * @param {Uint8Array} frame
   */
  send(frame) {
    if (this.isOnline) this.#connection?.send(frame);
  }

  stop() {
    clearTimeout(this.#timer);
    if (this.isOnline) this.#connection?.close();
    else this.#connection?.abort();
    [this.#connection, this.isOnline, this.#isStopped] = [undefined, false, true];
  }

  /**
   * @param {string} host
   * @param {number} redirects how many nodes have sent the client on, in this try
   */
  #connect(host, redirects) {
    if (this.#isStopped) return;
    const connection = (this.#connection = new Connection(this.#dial, host, {
      opened: () => {
        connection.timeoutMs = WELCOME_TIMEOUT_MS;
        this.#helloAt = performance.now();
        connection.send(helloFrame({ ...this.#events.greeting(), ...this.seat, wasSent: redirects > 0, hasDatagrams: connection.hasDatagrams }));
      },
      received: (frame) => {
        if (frame[0] === Frame.CLOSE) this.#closed(readClose(frame), host, redirects);
        else if (!this.isOnline) this.#welcome(frame, connection, host);
        else if (frame[0] === Frame.NODES) this.#nodes = [...new Set([...readTexts(contentOf(frame)), this.#given])];
        else this.#events.received(frame);
      },
      caughtUp: this.#events.caughtUp,
      ended: (fault, isDamaged) => {
        const cause = new TickwireError("failed", fault);
        if (!this.#hasJoined && redirects === 0 && this.#transfers === 0) return this.#events.failed(cause);
        if (this.#goOffline()) this.#events.lost(fault, isDamaged);
        this.#retry(cause, redirects === 0);
      },
    }));
  }

  /**
   * @param {Uint8Array} frame
   * @param {Connection} connection
   * @param {string} host
   */
  #welcome(frame, connection, host) {
    if (frame[0] === Frame.KEEP_ALIVE) return;
    if (frame[0] !== Frame.WELCOME) throw new Error("its first frame is no Welcome");
    const welcome = readWelcome(frame);
    connection.timeoutMs = SILENCE_MS;
    this.seat = { room: welcome.room, resumeToken: welcome.resumeToken, epoch: welcome.epoch, ticket: this.seat.ticket };
    this.isOnline = this.#hasJoined = true;
    this.#tries = this.#transfers = 0;
    this.#home = host;
    this.#events.welcomed(welcome, performance.now() - this.#helloAt);
  }

  /**
   * @param {import("./frames.js").Close} close
   * @param {string} host
   * @param {number} redirects
   */
  #closed(close, host, redirects) {
    this.#connection?.close();
    const wasOnline = this.#goOffline();
    if (close.code === "transfer") {
      if (++this.#transfers > MAX_TRANSFERS) return this.#events.failed(new TickwireError("failed", close.reason || "no room lets the player in"));
      this.seat = { room: close.room, ticket: close.ticket, resumeToken: NONE, epoch: 0 };
      this.#events.transferred(close.reason, wasOnline);
      return this.#connect(host, 0);
    }
    if (close.code !== "redirect" && close.code !== "busy" && close.code !== "stuck" && close.code !== "suspended") {
      return this.#events.failed(new TickwireError(close.code, close.reason));
    }
    if (wasOnline) this.#events.lost(close.reason, false);
    if (close.code !== "redirect") this.#retry(new TickwireError(close.code, close.reason), close.code !== "busy" || this.#tries % BUSY_TRIES === BUSY_TRIES - 1);
    else if (redirects <= MAX_TRANSFERS) this.#connect(close.reason, redirects + 1);
    else this.#retry(new TickwireError("failed", "the nodes keep sending the client to each other"), true);
  }

  /** Forgets the connection, and reports whether it had had its Welcome. */
  #goOffline() {
    const wasOnline = this.isOnline;
    if (wasOnline) this.#deadline = performance.now() + RECONNECT_FOR_MS;
    [this.#connection, this.isOnline] = [undefined, false];
    return wasOnline;
  }

  /**
   * Dials again after a pause, which grows, and is partly random so that a room's players do not all come at once.
   * @param {TickwireError} cause
   * @param {boolean} atNextNode
   */
  #retry(cause, atNextNode) {
    if (this.#isStopped) return;
    if (performance.now() > this.#deadline) return this.#events.failed(cause);
    if (atNextNode) this.#home = this.#nodes[(this.#nodes.indexOf(this.#home) + 1) % this.#nodes.length];
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** this.#tries++, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#connect(this.#home, 0), pause);
  }
}
