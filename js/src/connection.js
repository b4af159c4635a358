import { messageOf } from "./error.js";
import { Frame } from "./frames.js";
import { FrameSplitter, withLength } from "./framing.js";
import { Receiver } from "./receiver.js";
import { Sender } from "./sender.js";

/** Silence is counted in beats and not by the clock, so that a page that was busy does not blame the server. */
const BEAT_MS = 250;
const OPEN_TIMEOUT_MS = 10000;

/**
 * @typedef {object} ConnectionEvents None is called after `close` or `abort`.
 * @property {() => void} opened
 * @property {(frame: Uint8Array) => void} received may throw, which ends the connection as damaged
 * @property {() => void} caughtUp follows the frames that have arrived together
 * @property {(fault: string, isDamaged: boolean) => void} ended
 */

/** One connection to one node. Frames go in and come out in order and once, whether the stream or datagrams carry them. */
export class Connection {
  /** The connection ends if nothing arrives for this long. */
  timeoutMs = OPEN_TIMEOUT_MS;

  #silentMs = 0;
  #isOver = false;
  #splitter = new FrameSplitter();
  #socket;
  #sender;
  #receiver;
  #timer;
  #events;

  /**
   * @param {import("./dial.js").Dial} dial
   * @param {string} host
   * @param {ConnectionEvents} events
   */
  constructor(dial, host, events) {
    this.#events = events;
    const socket = (this.#socket = dial(host, {
      opened: () => this.#hear(events.opened),
      received: (chunk) => this.#hear(() => this.#readStream(chunk)),
      receivedDatagram: (datagram) => this.#hear(() => datagram[0] === Frame.NUMBERED && this.#receiver.takeNumbered(datagram)),
      ended: (fault) => this.#end(fault || "the server has closed the connection", false),
    }));
    const write = (/** @type {Uint8Array} */ frame) => socket.send(withLength(frame));
    this.#sender = new Sender({ ...socket, write });
    this.#receiver = new Receiver(write, (frame) => this.#isOver || events.received(frame));
    this.#timer = setInterval(() => {
      if ((this.#silentMs += BEAT_MS) > this.timeoutMs) this.#end(`the server at ${host} does not answer`, false);
    }, BEAT_MS);
  }

  get hasDatagrams() {
    return this.#socket.maxDatagram() > 0;
  }

  /** @param {Uint8Array} frame */
  send(frame) {
    this.#sender.send(frame);
  }

  /** Ends the connection after what has been sent. */
  close() {
    this.#stop();
    this.#socket.close();
  }

  abort() {
    this.#stop();
    this.#socket.abort();
  }

  #stop() {
    this.#isOver = true;
    clearInterval(this.#timer);
    this.#receiver.stop();
    this.#sender.stopNumbering();
  }

  /** @param {() => void} read */
  #hear(read) {
    if (this.#isOver) return;
    this.#silentMs = 0;
    try {
      read();
    } catch (thrown) {
      this.#end(`the server has broken the protocol: ${messageOf(thrown)}`, true);
    }
    this.#events.caughtUp();
  }

  /** @param {Uint8Array} chunk */
  #readStream(chunk) {
    for (const frame of this.#splitter.split(chunk)) {
      if (frame[0] === Frame.NUMBERED) this.#receiver.takeNumbered(frame);
      else if (frame[0] === Frame.RECEIPT) this.#sender.takeReceipt(frame);
      else if (frame[0] === Frame.LOSSY) this.#sender.noteLoss();
      else this.#receiver.takeBare(frame);
      if (this.#isOver) return;
    }
  }

  /**
   * @param {string} fault
   * @param {boolean} isDamaged
   */
  #end(fault, isDamaged) {
    if (this.#isOver) return;
    this.abort();
    this.#events.ended(fault, isDamaged);
  }
}
