// Chooses how to reach a server. The link decides when, and which.

import { messageOf } from "./error.js";
import { TOKEN_NEEDS_HTTPS, isSafeForToken } from "./secrecy.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/**
 * @typedef {import("./tickwire.js").Transport} Transport
 *
 * @typedef {object} Socket A stream of bytes, and datagrams beside it if the transport has them.
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} send
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} [sendDatagram] may lose the datagram
 * @property {() => number} [maxDatagram] the size of the largest datagram that the path carries now
 * @property {() => void} close after what has been sent
 * @property {() => void} abort
 *
 * @typedef {object} Reader Hears a socket, though never before the promise of that has settled.
 * @property {(bytes: Uint8Array) => void} received
 * @property {(bytes: Uint8Array) => void} receivedDatagram
 * @property {(fault: string) => void} ended with no fault if it was in good order
 *
 * @typedef {(host: string, events: Reader & {opened(): void}) => Required<Socket>} Dial
 */

export class Dialer {
  /** @type {Transport} */
  transport = "websocket";

  #isSecure;
  #hasToken;
  /** @type {Transport | undefined} */
  #only;

  /**
   * @param {URL} server
   * @param {Transport | undefined} only
   * @param {boolean} hasToken
   */
  constructor(server, only, hasToken) {
    this.#hasToken = hasToken;
    this.#isSecure = server.protocol === "https:";
    this.#only = only ?? (typeof WebTransport === "undefined" ? "websocket" : undefined);
  }

  /** @type {Dial} */
  dial = (host, events) => {
    const attempt = new AbortController();
    /** @type {Socket | undefined} */
    let socket;
    this.#open(host, events, attempt.signal).then(
      (opened) => {
        socket = opened;
        if (attempt.signal.aborted) socket.abort();
        else events.opened();
      },
      (thrown) => events.ended(messageOf(thrown)),
    );
    return {
      send: (bytes) => socket?.send(bytes),
      sendDatagram: (bytes) => socket?.sendDatagram?.(bytes),
      maxDatagram: () => socket?.maxDatagram?.() ?? 0,
      close: () => socket?.close(),
      abort: () => (socket ? socket.abort() : attempt.abort()),
    };
  };

  /**
   * @param {string} host
   * @param {Reader} reader
   * @param {AbortSignal} signal
   * @returns {Promise<Socket>}
   */
  async #open(host, reader, signal) {
    const server = new URL(`${this.#isSecure ? "https" : "http"}://${host}`);
    if (this.#hasToken && !isSafeForToken(server)) throw new Error(TOKEN_NEEDS_HTTPS); // a cluster may send the client on to any node
    if (this.#only !== "websocket") {
      try {
        const socket = await openWebTransport(server, reader, signal);
        this.transport = "webtransport";
        return socket;
      } catch (thrown) {
        if (this.#only) throw thrown;
      }
    }
    const socket = await openWebSocket(server, reader, signal);
    this.transport = this.#only = "websocket"; // so that no reconnect waits for UDP again
    return socket;
  }
}
