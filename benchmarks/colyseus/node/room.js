// What the workloads share: the package, a server's encoder with one client, and chance.
import { deepStrictEqual } from "node:assert";
import { createRequire } from "node:module";
import * as server from "@colyseus/schema";

/** @typedef {16 | 32} Bits  the width of a coordinate on the wire */
/** @typedef {typeof server} Library */
/**
 * @typedef {object} Trial  as benchmarks.Trial in Go
 * @property {number} warmUp  the ticks that the JIT gets before any is counted
 * @property {() => void} prepare  runs before each step, and is not timed
 * @property {() => number} step  the work that is timed; returns the bytes sent
 * @property {() => number} changed  the entities among which the last step's bytes are divided
 * @property {() => void} check  throws unless the clients hold the server's state
 */

/**
 * Clients get a copy of the package's code to themselves, as in a process of their own.
 * Sharing it would make the server's calls polymorphic, and slower.
 * @type {Library}
 */
const client = createRequire(import.meta.url)("@colyseus/schema");

export { client, server };

/**
 * Returns an encoder whose buffer never has to grow.
 * @param {server.Schema} state
 * @param {number} bytes  the most that one message takes
 */
export function newEncoder(state, bytes) {
  const encoder = new server.Encoder(state);
  encoder.sharedBuffer = new Uint8Array(bytes + 2 * server.Encoder.BUFFER_SIZE);
  return encoder;
}

/** A room in which one client sees everything. */
export class Room {
  /** @type {server.Decoder | undefined} */
  decoder;
  /** @type {Uint8Array | undefined} */
  patch;

  /**
   * @param {server.Schema} state
   * @param {new () => server.Schema} Replica  the client's class for the state
   * @param {number} bytes  the most that one message takes
   */
  constructor(state, Replica, bytes) {
    this.Replica = Replica;
    this.encoder = newEncoder(state, bytes);
    this.encoder.discardChanges();
  }

  /** Replaces the client with a new one, and returns the size of its snapshot. */
  join() {
    const snapshot = this.encoder.encodeAll();
    this.decoder = new client.Decoder(new this.Replica());
    this.decoder.decode(snapshot);
    return snapshot.length;
  }

  /** Encodes the tick's changes, and returns their size. */
  send() {
    if (!this.encoder.hasChanges) return 0;
    this.patch = this.encoder.encode();
    this.encoder.discardChanges();
    return this.patch.length;
  }

  receive() {
    if (this.patch) this.decoder?.decode(this.patch);
    this.patch = undefined;
  }

  check() {
    this.receive();
    deepStrictEqual(this.decoder?.state.toJSON(), this.encoder.state.toJSON());
  }
}

let seed = 0x2545f491;

/** Returns a number from 0 up to 1. It is xorshift32, as Math.random takes no seed. */
export function random() {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) / 2 ** 32;
}

/** @param {number} limit */
export const randomBelow = (limit) => Math.floor(random() * limit);
