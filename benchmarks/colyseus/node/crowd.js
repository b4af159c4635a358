// The workload of ../../crowd.go, with a StateView for each client.
//
// The package leaves it to the game to find who sees what, so that search is not timed.
// Telling the views of it is.
import { deepStrictEqual } from "node:assert";
import { Drifters, defineEntity, fieldSide } from "./drifters.js";
import { client, newEncoder, server } from "./room.js";

/** @import { Bits, Library, Trial } from "./room.js" */

const crowdEntities = 10_000;
const crowdClients = 500;
const sight = 100;
/** An entity in view stays there up to this distance, as in Tickwire. */
const farSight = sight * 1.1;
/** The ticks that it takes to fill the margin between the two. */
const marginTicks = 90;

/**
 * @param {Library} library
 * @param {ReturnType<typeof defineEntity>} Entity
 */
const defineState = ({ schema, t }, Entity) => schema({ entities: t.map(Entity).view() }, "State");

/** @param {number} row */
const keyOf = (row) => row.toString(36);

class Player {
  view = new server.StateView();
  /** @type {number[]} */
  entering = [];
  /** @type {number[]} */
  leaving = [];
  /** @type {Uint8Array | undefined} */
  patch;
  seen = 0;

  /**
   * @param {Drifters} world
   * @param {number} avatar  the row that it sees around
   * @param {server.Schema} replica
   */
  constructor(world, avatar, replica) {
    this.world = world;
    this.avatar = avatar;
    this.decoder = new client.Decoder(replica);
    this.sees = new Uint8Array(world.entities.length);
  }

  /** Finds who comes into sight, and who goes out of it. */
  look() {
    const { x, y } = this.world;
    const { sees, entering, leaving } = this;
    const ownX = x[this.avatar];
    const ownY = y[this.avatar];
    entering.length = leaving.length = 0;
    for (let row = 0; row < sees.length; row++) {
      const dx = x[row] - ownX;
      const dy = y[row] - ownY;
      const reach = sees[row] ? farSight : sight;
      const isSeen = dx * dx + dy * dy <= reach * reach ? 1 : 0;
      if (isSeen === sees[row]) continue;
      sees[row] = isSeen;
      (isSeen ? entering : leaving).push(row);
    }
    this.seen += entering.length - leaving.length;
  }

  rowsInSight() {
    return [...this.sees.keys()].filter((row) => this.sees[row]);
  }

  refreshView() {
    for (const row of this.leaving) this.view.remove(this.world.entities[row]);
    for (const row of this.entering) this.view.add(this.world.entities[row]);
  }

  receive() {
    if (this.patch) this.decoder.decode(this.patch);
    this.patch = undefined;
  }

  check() {
    this.receive();
    const wanted = this.rowsInSight().map((row) => [keyOf(row), this.world.entities[row].toJSON()]);
    deepStrictEqual(this.decoder.state.toJSON(), { entities: Object.fromEntries(wanted) });
  }
}

/**
 * Encodes a patch for each player, and returns the size of them all.
 * @param {server.Encoder} encoder
 * @param {Player[]} players
 */
function send(encoder, players) {
  const at = { offset: 0 };
  encoder.encode(at);
  const shared = at.offset;
  let bytes = 0;
  for (const player of players) {
    at.offset = shared; // encodeView returns a copy, so each can use the same warm memory
    player.patch = encoder.encodeView(player.view, shared, at);
    bytes += player.patch.length;
  }
  encoder.discardChanges();
  return bytes;
}

/** @type {(count: number, bits: Bits) => Trial} */
export function crowd(count, bits) {
  const world = new Drifters(count, bits, fieldSide * Math.sqrt(count / crowdEntities));
  const state = new (defineState(server, world.Entity))();
  world.entities.forEach((entity, row) => state.entities.set(keyOf(row), entity));
  const encoder = newEncoder(state, 64 * count);
  const Replica = defineState(client, defineEntity(client, bits));
  const clients = Math.min(crowdClients, Math.max(Math.floor((count * crowdClients) / crowdEntities), 1));
  const players = Array.from({ length: clients }, (_, row) => new Player(world, row, new Replica()));
  const prepare = () => {
    world.drawTurns();
    for (const player of players) {
      player.receive();
      player.look();
    }
  };
  for (let tick = 0; tick < marginTicks; tick++) {
    prepare();
    world.swarm();
  }
  encoder.discardChanges();
  for (const player of players) {
    for (const row of player.rowsInSight()) player.view.add(world.entities[row]);
  }
  send(encoder, players);
  return {
    warmUp: 5,
    prepare,
    step() {
      world.swarm();
      for (const player of players) player.refreshView();
      return send(encoder, players);
    },
    changed: () => players.reduce((sum, player) => sum + player.seen, 0),
    check: () => players.forEach((player) => player.check()),
  };
}
