import assert from "node:assert/strict";
import { test } from "node:test";
import { Player, VECTORS, readVectors } from "./player.js";

const vectors = Object.fromEntries(readVectors(VECTORS).map(({ name, steps }) => [name.replace(".json", ""), steps]));

function play(steps, player = new Player()) {
  for (const step of steps) player.step(step);
  return player;
}

/** Returns a player that sees one object, at its first Position. */
function withMover() {
  const player = play(vectors.movement.slice(0, 2));
  return { player, replica: player.replica, mover: player.replica.query("Position")[0] };
}

test("a change replaces the fields, and a kept object goes on showing its tick", () => {
  const { player, mover } = withMover();
  const { Position: kept, Health: health } = mover.components;
  const x = kept.x;
  assert.equal(mover.components.Position, kept);
  play(vectors.movement.slice(2, 5), player);
  assert.equal(kept.x, x);
  assert.ok(mover.components.Position.x > x);
  assert.equal(mover.components.Health, health);
});

test("a handler gets the old fields though nobody has read them", () => {
  const { player, replica } = withMover();
  play(vectors.movement.slice(2, 4), player);
  const heard = [];
  replica.onChanged("Position", (_, old, now) => heard.push(old, now));
  player.step(vectors.movement[4]);
  assert.deepEqual(heard, [3, 4].map((i) => vectors.movement[i].world.entities[1].components.Position));
});

test("components are an entity's only properties, and can be copied", () => {
  const { components } = withMover().mover;
  assert.deepEqual(Object.keys({ ...components }), ["NetComponent", "Position", "Velocity", "Health"]);
  assert.equal(structuredClone(components).Health.current, 7);
  for (const name of ["constructor", "toString", "__proto__"]) assert.ok(!(name in components) && !(name in components.Health));
});

test("a keyframe of the same epoch keeps the entities, and one of another epoch replaces them", () => {
  const [keyframe] = vectors.movement;
  const player = play([keyframe]);
  const { replica } = player;
  const [before] = replica.query("Player");
  const heard = [];
  replica.onRemoved("Player", () => heard.push("removed"));
  replica.onChanged("Player", () => heard.push("changed"));
  replica.onAdded("Player", (entity) => heard.push(entity === before ? "same" : "new"));
  player.step(keyframe);
  assert.equal(replica.query("Player")[0], before);
  const other = Buffer.from(keyframe.frame, "hex");
  other[1] ^= 1;
  player.take(other);
  assert.deepEqual(heard, ["same", "removed", "new"]);
});

test("the map goes with its epoch", () => {
  const player = play(vectors.map.slice(0, 1));
  const heard = [];
  player.replica.onRemoved("TileChunk", (_, old) => heard.push(old.x));
  player.handlers.add("map", (map) => heard.push(map));
  player.step(vectors.movement[0]);
  assert.deepEqual(heard, [0, 1, null]);
});

test("the map follows its chunks", () => {
  const player = play(vectors.map.slice(0, 1));
  const { map } = player.replica;
  const areas = [];
  player.handlers.add("map", (_, changed) => areas.push(...changed));
  const tiles = () => [map.getTile(1, 0), map.getTile(33, 0, "ground"), map.isSolid(1, 0)];
  assert.deepEqual(tiles(), [5, 6, true]);
  play(vectors.map.slice(1), player);
  assert.deepEqual(tiles(), [0, 7, false]);
  assert.deepEqual(areas, [{ x: 32, y: 0, width: 8, height: 10 }, { x: 0, y: 0, width: 32, height: 10 }]);
});

test("the playback hears of each change once it can be read", () => {
  const { player, replica } = withMover();
  const heard = [];
  replica.playback = { note: (entity, name) => heard.push([name, entity.components[name]]) };
  player.step(vectors.movement[2]);
  assert.deepEqual(heard, [["Position", vectors.movement[2].world.entities[1].components.Position]]);
});

test("a misspelt component is an error that names the nearest", () => {
  const { replica } = withMover();
  const handler = () => {};
  assert.throws(() => replica.query("Position", "Helth"), { name: "RangeError", message: 'the game has no component "Helth" (did you mean "Health"?)' });
  assert.throws(() => replica.onAdded("Postion", handler), /did you mean "Position"/);
  assert.throws(() => replica.onChanged("position", handler), /did you mean "Position"/);
  assert.throws(() => replica.onRemoved("Taem", handler), /did you mean "Team"/);
  assert.throws(() => replica.query(["Position"]), TypeError);
  assert.throws(() => replica.onChanged("Position"), TypeError);
});

test("a component of another kind of room, or one that a reload may bring, is no misspelling", () => {
  const { replica } = withMover();
  replica.knownNames.add("Light");
  assert.deepEqual([replica.query("Light"), replica.query("Treasure"), replica.query("x".repeat(1e6))], [[], [], []]);
  assert.throws(() => replica.query("Ligth"), /did you mean "Light"/);
});
