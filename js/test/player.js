// Plays test vectors, as docs/protocol.md describes them, on a replica.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Downlink } from "../src/downlink.js";
import { Handlers } from "../src/handlers.js";
import { Replica } from "../src/replica.js";

export const VECTORS = fileURLToPath(new URL("../../netsync/testdata/vectors", import.meta.url));

/** Returns each vector of a folder, with its name. */
export function readVectors(folder) {
  return readdirSync(folder).map((name) => ({ name, ...JSON.parse(readFileSync(join(folder, name), "utf8")) }));
}

/** A replica that takes whole frames. */
export class Player {
  handlers = new Handlers();
  replica = new Replica(this.handlers);
  #downlink = new Downlink(this.replica, {}, () => {});

  /** Applies a keyframe or a batch and runs the handlers, or throws. */
  take(frame) {
    const { fault } = this.#downlink.take(frame);
    if (fault) throw new Error(fault);
    this.handlers.flush();
  }

  /** Takes a vector's step, and checks that it is refused or not. */
  step({ frame, refused }) {
    const take = () => this.take(Buffer.from(frame, "hex"));
    if (refused) assert.throws(take, /a damaged frame/, refused);
    else take();
  }

  get world() {
    return worldOf(this.replica);
  }
}

/** Returns what a replica or a client shows, in the form of a vector's world. */
export function worldOf({ tick, entities }) {
  const spell = (_, item) => (Object.is(item, -0) ? "-0" : typeof item === "number" && !Number.isFinite(item) ? String(item) : item);
  return JSON.parse(JSON.stringify({ tick, entities: [...entities.values()].sort((a, b) => a.id - b.id) }, spell));
}
