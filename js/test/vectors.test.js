// VECTORS names another folder of vectors, such as the random games that the Go tests of netsync record.

import assert from "node:assert/strict";
import { env } from "node:process";
import { test } from "node:test";
import { connect } from "../src/tickwire.js";
import { Player, VECTORS, readVectors, worldOf } from "./player.js";
import { StandIn } from "./standin.js";

/** Knows a replica only through its handlers. */
class Witness {
  /** By component, each entity's fields. */
  #known = new Map();

  constructor(replica) {
    this.replica = replica;
  }

  /** Checks that the handlers have told all, and listens to the components that are new. */
  check() {
    for (const name of this.replica.knownNames) if (!this.#known.has(name)) this.#listen(name);
    for (const [name, known] of this.#known) {
      const entities = this.replica.query(name);
      assert.equal(known.size, entities.length, name);
      for (const entity of entities) assert.equal(known.get(entity), entity.components[name], name);
    }
  }

  #listen(name) {
    const known = new Map();
    this.#known.set(name, known);
    this.replica.onAdded(name, (entity, added) => {
      assert.ok(!known.has(entity));
      known.set(entity, added);
    });
    this.replica.onChanged(name, (entity, old, now) => {
      assert.equal(old, known.get(entity));
      assert.notDeepEqual(now, old);
      known.set(entity, now);
    });
    this.replica.onRemoved(name, (entity, old) => {
      assert.equal(old, known.get(entity));
      known.delete(entity);
    });
  }
}

const vectors = readVectors(env.VECTORS ?? VECTORS);
assert.ok(vectors.length > 0);

for (const { name, steps } of vectors) {
  test(`${name} gives its worlds, and the handlers tell of each change`, () => {
    const player = new Player();
    const witness = new Witness(player.replica);
    for (const step of steps) {
      const world = step.refused || step.unchanged ? player.world : step.world;
      player.step(step);
      if (world) assert.deepEqual(player.world, world);
      witness.check();
    }
  });

  // A client gives up after a few damaged frames in a row.
  if (steps.some((step) => step.refused)) continue;

  test(`${name} gives its worlds to a client that nobody listens to, across its reconnects`, async (t) => {
    const server = new StandIn(t);
    const joining = connect({ server: "http://127.0.0.1", transport: "websocket" });
    let [client, worlds] = [undefined, 0];
    for (const [i, { frame, world, reconnected }] of steps.entries()) {
      if (i === 0 || reconnected) await server.welcome();
      server.send(Buffer.from(frame, "hex"));
      if (world) client ??= await joining;
      // Some changes are never read.
      if (world && worlds++ % 3 !== 2) assert.deepEqual(worldOf(client), world);
    }
    assert.ok(worlds > 1);
    client.close({ keepSeat: true });
  });
}
