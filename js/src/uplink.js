import { TickwireError } from "./error.js";
import { Frame, stampFrame } from "./frames.js";
import { History } from "./history.js";
import { HeldInput } from "./input.js";
import { Outbox } from "./outbox.js";

/** The server closes a connection with 4,096 unacknowledged refusals. */
const MAX_PENDING = 4000;
/** Past this, changes of the input are merged, so that they leave room for commands. */
const MAX_PENDING_FOR_INPUT = 2000;
/** The server closes a connection whose frame is this far over the game's limit, and over the limit for messages. */
const [SPARE_BYTES, MESSAGE_BYTES] = [64 * 1024, 320 * 1024];
/** This covers a frame's type, its number and a Stamp. */
const HEADER_BYTES = 32;

/** Sends a player's commands, input and messages so that each runs exactly once, whatever happens to the connection. */
export class Uplink {
  history = new History();
  outbox = new Outbox(this.history);
  input = new HeldInput();
  /** The fractional tick at which the player sees other objects, or 0. */
  drawn = 0;

  #commandBytes = 0;
  #link;
  #sidecar;
  #timing;

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./sidecar.js").Sidecar} sidecar
   * @param {import("./frames.js").Timing} timing
   */
  constructor(link, sidecar, timing) {
    this.#link = link;
    this.#sidecar = sidecar;
    this.#timing = timing;
  }

  /**
   * Throws a TickwireError if the frame cannot be queued.
   * @param {number} type
   * @param {Uint8Array} content what follows the number
   * @param {import("./outbox.js").Settle} [settle]
   */
  send(type, content, settle) {
    if (this.outbox.pending.length >= MAX_PENDING) throw new TickwireError("not-sent", `${MAX_PENDING} commands already wait for their outcome`);
    if (type === Frame.COMMAND && content.length + HEADER_BYTES > Math.max(this.#commandBytes + SPARE_BYTES, MESSAGE_BYTES)) {
      throw new TickwireError("refused", `the command has ${content.length} bytes, and the limit is ${this.#commandBytes}`);
    }
    const entry = this.outbox.add(type, content, settle);
    const [tick, drawn] = type === Frame.MESSAGE ? [0, 0] : [this.#sidecar.nextTick(), this.#drawnIfWanted];
    entry.isSent = this.#link.isOnline;
    this.#link.send(tick > 0 || drawn > 0 ? stampFrame(tick, drawn, entry.frame) : entry.frame);
    if (type !== Frame.MESSAGE) this.#sidecar.sent(entry.frame, tick);
  }

  /** Sends the input if it has changed. Changes are merged while the server cannot hear them. */
  sendInput() {
    const content = this.#link.isOnline && this.outbox.pending.length < MAX_PENDING_FOR_INPUT && this.input.take();
    if (content) this.send(Frame.INPUT, content);
  }

  /**
   * Sends a lone Stamp. Without a tick, that only tells a game that rewinds what the player sees.
   * @param {number} tick
   */
  sendStamp(tick) {
    if (tick > 0 || this.#drawnIfWanted > 0) this.#link.send(stampFrame(tick, this.#drawnIfWanted));
  }

  /**
   * Ends the session, and numbers the next one's frames from 1.
   * @param {string} reason
   * @param {boolean} mayHaveRun whether what was sent may have run
   */
  endSession(reason, mayHaveRun) {
    const old = this.outbox;
    [this.outbox, this.drawn] = [new Outbox(this.history), 0];
    this.history.endSession();
    old.abandon(reason, mayHaveRun);
  }

  /**
   * Ends the session, and drops what meant something only in the old room.
   * @param {boolean} mayHaveRun whether what was sent may have run
   */
  leaveRoom(mayHaveRun) {
    [this.history, this.input] = [new History(), new HeldInput()];
    this.endSession("the player has moved to another room", mayHaveRun);
  }

  /**
   * Sends again what the server has not taken.
   * @param {import("./frames.js").Welcome} welcome
   */
  resume({ taken, commandBytes }) {
    this.#commandBytes = commandBytes;
    for (const entry of this.outbox.pending) {
      entry.isSent = true;
      if (entry.number > taken) this.#link.send(entry.frame);
    }
    this.input.repeat();
  }

  get #drawnIfWanted() {
    return this.#timing.rewinds ? this.drawn : 0;
  }
}
