// Plays test vectors, as docs/protocol.md describes them, on a replica.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Reader } from "../src/bytes.js";
import { Handlers } from "../src/handlers.js";
import { Replica } from "../src/replica.js";
import { readValue } from "../src/values.js";

export const VECTORS = fileURLToPath(new URL("../../netsync/testdata/vectors", import.meta.url));

/** Returns each vector of a folder, with its name. */
export function readVectors(folder) {
  return readdirSync(folder).map((name) => ({ name, ...JSON.parse(readFileSync(join(folder, name), "utf8")) }));
}

/** A replica that takes whole frames. */
export class Player {
  handlers = new Handlers();
  replica = new Replica(this.handlers);
  #tick = 0;

  /** Applies a keyframe or a batch and runs the handlers, or throws. */
  take(frame) {
    const reader = new Reader(frame);
    if (reader.byte() === 17) {
      const epoch = reader.varint();
      this.#tick = reader.varint();
      this.replica.keyframe(epoch, reader.block());
    } else {
      this.#tick++;
    }
    const flags = reader.byte();
    if (flags & 1) reader.varint();
    if (flags & 2) for (let left = reader.count(); left > 0; left--) [reader.varint(), reader.text()];
    if (flags & 4) {
      reader.varint();
      for (const block = new Reader(reader.block()); block.left > 0; ) [block.text(), block.varint(), readValue(block)];
    }
    const checksum = flags & 8 ? reader.uint32() : undefined;
    if (flags & 64) reader.byte();
    if (flags & 128) reader.varint();
    if (!this.replica.needsKeyframe) this.replica.apply(this.#tick, reader, checksum, (flags & 16) !== 0);
    this.handlers.flush();
  }

  /** Takes a vector's step, and checks that it is refused or not. */
  step({ frame, refused }) {
    const take = () => this.take(Buffer.from(frame, "hex"));
    if (refused) assert.throws(take, /^Error: a damaged frame/, refused);
    else take();
  }

  /** Returns what the replica shows, in the form of a vector's world. */
  get world() {
    const entities = [...this.replica.entities.values()].sort((a, b) => a.id - b.id);
    return plain({ tick: this.replica.tick, entities });
  }
}

/** Returns a value as a vector would write it. */
export function plain(value) {
  const spell = (_, item) => (Object.is(item, -0) ? "-0" : typeof item === "number" && !Number.isFinite(item) ? String(item) : item);
  return JSON.parse(JSON.stringify(value, spell));
}
