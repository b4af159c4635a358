import { Downlink } from "./downlink.js";
import { TickwireError } from "./error.js";
import { Frame, frameOf, isSamePlayer } from "./frames.js";
import { Inbox } from "./inbox.js";
import { checkInput } from "./input.js";
import { Link } from "./link.js";
import { Sidecar } from "./sidecar.js";
import { Uplink } from "./uplink.js";

/** How long the server has to answer a Goodbye. */
const GOODBYE_MS = 2000;
/** So many damaged frames, each soon after the last, end the client. */
const [MAX_FAULTS, FAULT_GAP_MS] = [5, 10000];
/** A Hello that claims an outcome that the server never gave gets the same player in a new session. */
const NEW_SESSION = Number.MAX_SAFE_INTEGER;

/**
 * @typedef {import("./frames.js").Welcome} Welcome
 *
 * @typedef {object} Target Whom a session asks, and for what.
 * @property {URL} server
 * @property {import("./dial.js").Dial} dial
 * @property {string} host
 * @property {import("./frames.js").Seat} seat
 * @property {import("./frames.js").Request} request
 * @property {ConstructorParameters<typeof Sidecar>[2]} machine for the host of modules
 *
 * @typedef {object} SessionEvents
 * @property {(topic: string, ...args: unknown[]) => void} announce passes on an event for the page's handlers
 * @property {(seat: import("./frames.js").Seat | undefined) => void} seated tells what lets the player back in, if anything does
 * @property {(player: number) => void} returned tells as which player the client is back, before the entities show it
 * @property {(welcome: Welcome, hasMoved: boolean) => void} shown tells that the replica shows another tick, and runs handlers
 * @property {() => void} caughtUp follows what has happened together
 * @property {(cause: TickwireError) => void} ended
 */

/** A player's stay on a server, across connections and rooms. The page and the sidecar both send through it. */
export class Session {
  /** @type {import("./frames.js").Timing} */
  timing = { roundTrip: 0, period: 0, lateInputs: 0, rewinds: false };
  isPaused = false;

  /** @type {Welcome | undefined} the latest */
  #welcome;
  #inbox = new Inbox();
  /** @type {{from: string, turnedAway: string | null} | undefined} a move whose new room is not shown yet */
  #move;
  /** @type {TickwireError | undefined} is set once the session ends or is asked to */
  #cause;
  #isOver = false;
  #wantsTiming = false;
  #faults = { count: 0, at: 0 };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Link} */
  #link;
  #uplink;
  #downlink;
  #events;

  /**
   * @param {Target} target
   * @param {import("./replica.js").Replica} replica
   * @param {SessionEvents} events
   */
  constructor({ server, dial, host, seat, request, machine }, replica, events) {
    this.request = request;
    this.entities = replica.entities;
    this.#events = events;
    /** @type {Sidecar} */
    this.sidecar = new Sidecar(server, this, machine);
    this.#link = new Link(dial, host, seat, {
      greeting: () => ({ ...request, answered: this.#welcome || this.#link.seat.resumeToken.length === 0 ? this.#uplink.outbox.answered : NEW_SESSION }),
      welcomed: (welcome, handshakeMs) => this.#welcomed(welcome, handshakeMs),
      received: (frame) => this.#received(frame),
      caughtUp: events.caughtUp,
      lost: (fault, isDamaged) => this.#lost(fault, isDamaged),
      transferred: (reason, wasOnline) => this.#transferred(reason, wasOnline),
      failed: (cause) => this.#end(cause),
    });
    this.#uplink = new Uplink(this.#link, this.sidecar, this.timing);
    this.#downlink = new Downlink(replica, this.timing, (frame) => this.sendFrame(frame));
  }

  /** @param {number} tick the fractional tick that the page draws */
  setDrawn(tick) {
    if (!this.#move) this.#uplink.drawn = tick;
  }

  /** @type {Uplink["send"]} */
  submit(type, content, settle) {
    if (this.#cause) throw new TickwireError("not-sent", "the client is closed");
    if (this.#move) throw new TickwireError("not-sent", "the player is moving to another room");
    this.#uplink.send(type, content, settle);
  }

  /** @param {import("./tickwire.js").Input} fields */
  setInput(fields) {
    const input = checkInput(fields, this.#uplink.input.value);
    if (this.#cause || this.#move) return;
    this.#uplink.input.set(input);
    this.#uplink.sendInput();
  }

  /**
   * Sends a frame that has no number. It is dropped while there is no connection, and after the Goodbye.
   * @param {Uint8Array} frame
   */
  sendFrame(frame) {
    if (!this.#cause) this.#link.send(frame);
  }

  /** @param {number} tick */
  sendStamp(tick) {
    if (!this.#cause) this.#uplink.sendStamp(tick);
  }

  resync() {
    this.sendFrame(frameOf(Frame.RESYNC));
  }

  /** Has the server report the round trip and late input from now on. */
  askTiming() {
    if (!this.#wantsTiming) this.sendFrame(frameOf(Frame.ASK_TIMING));
    this.#wantsTiming = true;
  }

  /**
   * Delivers a predicted notification at once.
   * @param {string} name
   * @param {number | null} about
   * @param {unknown} data
   */
  notify(name, about, data) {
    this.#events.announce(`notification ${name}`, data, about);
    this.#events.caughtUp();
  }

  /**
   * Says Goodbye, and ends once the server has answered the commands before it.
   * @param {boolean} keepsSeat drops the connection instead, so that the server waits for the player's return
   */
  close(keepsSeat) {
    if (this.#cause) return;
    this.sidecar.close();
    const cause = new TickwireError("closed", "the client is closed");
    if (keepsSeat) return this.#end(cause);
    this.#events.seated(undefined);
    this.sendFrame(frameOf(Frame.GOODBYE));
    this.#cause = cause;
    this.#downlink.isFrozen = true; // A page that has closed its client may have torn down what its handlers use.
    if (!this.#link.isOnline) this.#link.stop();
    this.#timer = setTimeout(() => this.#end(cause), this.#link.isOnline ? GOODBYE_MS : 0);
  }

  /**
   * @param {Welcome} welcome
   * @param {number} handshakeMs
   */
  #welcomed(welcome, handshakeMs) {
    const last = this.#move ? undefined : this.#welcome;
    if (last) {
      this.#events.returned(welcome.player);
      this.#events.announce("status", isSamePlayer(last, welcome) ? "resumed" : "rejoined");
      if (welcome.wentBack) this.#events.announce("rollback", this.#uplink.history.rollBack(welcome.wentBack));
    }
    if (!welcome.isResumed) {
      this.#uplink.endSession("the session has ended", true);
      this.#inbox = new Inbox();
    }
    this.#welcome = welcome;
    this.timing.rewinds = false;
    this.#downlink.restart(welcome, this.#move !== undefined);
    this.#events.seated(this.#link.seat);
    if (this.#wantsTiming) this.sendFrame(frameOf(Frame.ASK_TIMING));
    this.#uplink.resume(welcome);
    this.sidecar.welcome(welcome.frame, handshakeMs);
  }

  /** @param {Uint8Array} frame */
  #received(frame) {
    switch (frame[0]) {
      case Frame.KEYFRAME:
      case Frame.BATCH:
        this.#setPaused(false);
        return this.#takeState(frame);
      case Frame.KEEP_ALIVE:
        this.#setPaused(frame[1] === 1);
        return this.#downlink.acknowledge();
      case Frame.MESSAGE:
        if (this.#inbox.admits(frame)) this.sidecar.message(frame);
        return this.sendFrame(frameOf(Frame.HEARD, this.#inbox.heard));
      case Frame.RULES:
        return this.sidecar.rules(frame);
    }
  }

  /** @param {Uint8Array} frame */
  #takeState(frame) {
    const { answered, refusals, notifications, isShown, fault } = this.#downlink.take(frame);
    this.#uplink.outbox.answer(answered, refusals, this.#downlink.tick);
    if (this.#cause) return;
    const move = isShown ? this.#move : undefined;
    if (move) {
      this.#move = undefined;
      this.#events.announce("move", { from: move.from, to: this.#link.seat.room, turnedAway: move.turnedAway });
    }
    this.#inbox.hold(notifications, this.sidecar.frame(frame, performance.now()));
    if (fault) this.#countFault(fault);
    if (!isShown) return;
    this.#release();
    this.#uplink.sendInput();
    if (this.sidecar.nextTick() === 0) this.sendStamp(0); // Predicted ticks send their own.
    this.#events.shown(/** @type {Welcome} */ (this.#welcome), move !== undefined);
  }

  /** Tells of the outcomes and notifications that have been waiting. */
  #release() {
    this.#uplink.outbox.settle();
    for (const { name, about, data } of this.#inbox.release()) this.#events.announce(`notification ${name}`, data, about);
  }

  /** @param {boolean} isPaused */
  #setPaused(isPaused) {
    if (isPaused !== this.isPaused) this.#events.announce("pause", (this.isPaused = isPaused));
  }

  /** @param {string} fault */
  #countFault(fault) {
    const [{ count, at }, now] = [this.#faults, performance.now()];
    this.#faults = { count: now - at < FAULT_GAP_MS ? count + 1 : 1, at: now };
    if (this.#faults.count >= MAX_FAULTS) this.#end(new TickwireError("failed", fault));
    else console.error(`Tickwire: ${fault}`);
  }

  /**
   * @param {string} fault
   * @param {boolean} isDamaged
   */
  #lost(fault, isDamaged) {
    if (isDamaged) this.#countFault(fault);
    if (this.#cause) return this.#end(this.#cause);
    this.sidecar.disconnect();
    this.#setPaused(false);
    if (!this.#move) this.#events.announce("status", "reconnecting");
    this.#events.caughtUp();
  }

  /**
   * @param {string} reason is empty unless the player has been turned away
   * @param {boolean} wasOnline
   */
  #transferred(reason, wasOnline) {
    if (this.#cause) return this.#end(this.#cause);
    this.#events.seated(this.#link.seat);
    if (!this.#welcome) return; // The page has seen no room yet, so there is no move to tell of.
    this.#release();
    this.#setPaused(false);
    if (!this.#move) this.#events.announce("status", "moving");
    this.#move ??= { from: this.#welcome.room, turnedAway: null };
    this.#move.turnedAway ??= reason || null;
    this.#uplink.leaveRoom(!wasOnline);
    this.sidecar.leave();
  }

  /** @param {TickwireError} cause */
  #end(cause) {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#cause ??= cause;
    clearTimeout(this.#timer);
    this.#link.stop();
    this.#release();
    this.#uplink.endSession(this.#cause.message, true);
    this.sidecar.close();
    this.#events.ended(this.#cause);
  }
}
