// The workloads in which one client sees all the drifters.
import { ok } from "node:assert";
import { Drifters, defineEntity } from "./drifters.js";
import { Room, client, random, server } from "./room.js";

/** @import { Bits, Library, Trial } from "./room.js" */

/** The most that an entity takes in a snapshot. */
const entityBytes = 32;

/**
 * An array sends no keys, so its snapshot is smaller than a map's.
 * @param {Library} library
 * @param {ReturnType<typeof defineEntity>} Entity
 */
const defineState = ({ schema, t }, Entity) => schema({ entities: t.array(Entity) }, "State");

/**
 * @param {number} count
 * @param {Bits} bits
 */
function populate(count, bits) {
  const world = new Drifters(count, bits);
  const state = new (defineState(server, world.Entity))();
  for (const entity of world.entities) state.entities.push(entity);
  return { world, state, room: new Room(state, defineState(client, defineEntity(client, bits)), count * entityBytes) };
}

/**
 * Times the server's tick: playing the script, and encoding.
 * @param {Room} room
 * @param {{draw: () => void, play: () => void, changed: number, warmUp: number}} script
 * @returns {Trial}
 */
export function serving(room, { draw, play, changed, warmUp }) {
  room.join();
  return {
    warmUp,
    prepare() {
      room.receive();
      draw();
    },
    step() {
      play();
      return room.send();
    },
    changed: () => changed,
    check: () => room.check(),
  };
}

/** @type {(count: number, bits: Bits) => Trial} */
export function swarm(count, bits) {
  const { world, room } = populate(count, bits);
  return serving(room, { draw: () => world.drawTurns(), play: () => world.swarm(), changed: count, warmUp: 15 });
}

/** @type {(count: number, bits: Bits, read?: (entities: Iterable<{x: number, y: number}>) => void) => Trial} */
export function swarmDecode(count, bits, read) {
  const { world, room } = populate(count, bits);
  room.join();
  let bytes = 0;
  return {
    warmUp: 15,
    prepare() {
      world.drawTurns();
      world.swarm();
      bytes = room.send();
    },
    step() {
      room.receive();
      read?.(room.decoder?.state.entities);
      return bytes;
    },
    changed: () => count,
    check: () => room.check(),
  };
}

/**
 * Decodes, and then reads every position.
 * @type {(count: number, bits: Bits) => Trial}
 */
export function swarmRead(count, bits) {
  let sum = 0;
  const trial = swarmDecode(count, bits, (entities) => {
    for (const { x, y } of entities) sum += x + y;
  });
  const check = () => {
    ok(sum > 0);
    trial.check();
  };
  return { ...trial, check };
}

/** @type {(count: number, bits: Bits) => Trial} */
export function sparse(count, bits) {
  const { world, room } = populate(count, bits);
  const moving = world.share(10);
  const play = () => {
    for (let i = 0; i < moving.length; i++) world.advance(moving[i]);
  };
  return serving(room, { draw: () => world.pick(moving), play, changed: moving.length, warmUp: 200 });
}

/** @type {(count: number, bits: Bits) => Trial} */
export function jitter(count, bits) {
  const { world, state, room } = populate(count, bits);
  const doomed = world.share(1);
  const steps = new Float32Array(2 * count);
  const draw = () => {
    world.pick(doomed);
    for (let i = 0; i < steps.length; i++) steps[i] = random() - 0.5;
  };
  const play = () => {
    for (let row = 0; row < count; row++) world.shift(row, steps[2 * row], steps[2 * row + 1]);
    for (const row of doomed) {
      const gone = world.entities[row];
      state.entities[row] = world.spawn(row);
      world.pool.release(gone);
    }
  };
  return serving(room, { draw, play, changed: count, warmUp: 60 });
}

/** @type {(count: number, bits: Bits) => Trial} */
export function idle(count, bits) {
  return serving(populate(count, bits).room, { draw() {}, play() {}, changed: 0, warmUp: 20_000 });
}

/** @type {(count: number, bits: Bits) => Trial} */
export function snapshot(count, bits) {
  const { room } = populate(count, bits);
  return { warmUp: 15, prepare() {}, step: () => room.join(), changed: () => count, check: () => room.check() };
}

/**
 * Returns the bytes that the server of a swarm holds, without a client.
 * @type {(count: number, bits: Bits) => number}
 */
export function heap(count, bits) {
  const before = liveHeap();
  const { world, room } = populate(count, bits);
  for (let tick = 0; tick < 3; tick++) {
    world.drawTurns();
    world.swarm();
    room.send();
  }
  const held = liveHeap() - before;
  // Using both after the count keeps them alive during it.
  room.join();
  world.swarm();
  room.send();
  room.check();
  return held;
}

function liveHeap() {
  if (!globalThis.gc) throw new Error("measuring the heap needs node --expose-gc");
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
