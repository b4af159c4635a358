// Tickwire's side of the workloads that time a JavaScript client. The Go program has put two files beside this one:
// client.js is the bundle that a server serves, and swarm.json has the frames of a real room.
import { deepStrictEqual, ok } from "node:assert";
import { readFileSync } from "node:fs";

/** @import { Trial } from "./room.js" */
/** @import { Client } from "../../../js/src/tickwire.js" */

const KEEP_ALIVE = 20;

/** Stands in for the client's connection, so that no network is timed. */
class Socket {
  static OPEN = 1;
  /** @type {(socket: Socket) => void} */
  static onHello;

  readyState = Socket.OPEN;
  onopen = () => {};
  /** @type {(message: {data: ArrayBufferLike}) => void} */
  onmessage = () => {};

  constructor() {
    setImmediate(() => this.onopen());
  }

  send() {
    Socket.onHello(this);
  }

  close() {}
}

/**
 * Returns a frame with its length in front, as a WebSocket's message.
 * @param {string} frame in base64
 */
function messageOf(frame) {
  const bytes = Buffer.from(frame, "base64");
  const length = [];
  for (let n = bytes.length; n > 0; n >>= 7) length.push((n & 127) | (n > 127 ? 128 : 0));
  return { data: new Uint8Array(Buffer.concat([Uint8Array.from(length), bytes])).buffer };
}

/**
 * @param {number} count
 * @param {boolean} readsAll whether each step also reads every position
 * @returns {Promise<Trial>}
 */
export async function tickwireDecode(count, readsAll) {
  /** @type {{frames: string[], places: Record<string, [number, number]>}} */
  const { frames, places } = JSON.parse(readFileSync("swarm.json", "utf8"));
  const messages = frames.map(messageOf);
  const { connect } = await import(new URL("client.js", import.meta.url).href);
  Object.assign(globalThis, { WebSocket: Socket });
  const dialed = new Promise((resolve) => (Socket.onHello = resolve));
  /** @type {Client | undefined} */
  let joined;
  const joining = connect({ server: "http://127.0.0.1", transport: "websocket" }).then((/** @type {Client} */ client) => (joined = client));
  const socket = await Promise.race([dialed, joining]);
  const deliver = () => {
    const message = messages.shift();
    ok(message, "the frames have run out");
    socket.onmessage(message);
    return message.data.byteLength;
  };
  while (!joined) {
    deliver();
    await new Promise(setImmediate);
  }
  const client = joined;
  // The client would hang up on a server that is silent while the other sides take their turns.
  setInterval(() => socket.onmessage({ data: Uint8Array.of(1, KEEP_ALIVE).buffer }), 200).unref();
  let [tick, sum] = [client.tick, 0];
  return {
    warmUp: 15,
    prepare: () => deepStrictEqual(client.tick, tick++),
    step() {
      const bytes = deliver();
      if (readsAll) {
        for (const { components: { Position: at } } of client.entities.values()) if (at) sum += at.x + at.y;
      }
      return bytes;
    },
    changed: () => count,
    check() {
      while (messages.length > 0) deliver();
      const seen = client.query("Position").map(({ id, components: { Position: at } }) => [id, [at.x, at.y]]);
      deepStrictEqual(Object.fromEntries(seen), places);
      ok(seen.length === count && sum > 0 === readsAll);
      client.close();
    },
  };
}
