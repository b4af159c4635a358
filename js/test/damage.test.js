// ROUNDS sets how many frames of each vector are damaged.

import assert from "node:assert/strict";
import { env } from "node:process";
import { test } from "node:test";
import { Reader, Writer } from "../src/bytes.js";
import { Player, VECTORS, readVectors } from "./player.js";

const ROUNDS = Number(env.ROUNDS ?? 100);

let seed = 1;

/** This is xorshift32, as Math.random takes no seed. */
function below(limit) {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) % limit;
}

function damaged(frame) {
  const copy = Buffer.from(frame);
  const at = 1 + below(copy.length - 1);
  switch (below(5)) {
    case 0:
      return copy.subarray(0, at);
    case 1:
      return copy.fill([0, 255][below(2)], at, Math.min(at + 1 + below(8), copy.length));
    case 2:
      return Buffer.concat([copy.subarray(0, at), copy.subarray(1 + below(copy.length - 1))]);
    default:
      copy[at] ^= 1 << below(8);
      return copy;
  }
}

for (const { name, steps } of readVectors(VECTORS).filter(({ name }) => name !== "damaged.json")) {
  test(`a damaged frame of ${name} applies whole or not at all`, () => {
    const frames = steps.slice(0, 12).map(({ frame }) => Buffer.from(frame, "hex"));
    let refusals = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const [player, at] = [new Player(), below(frames.length)];
      for (const frame of frames.slice(0, at)) player.take(frame);
      // What follows a frame that has been let through meets a view that no server has made.
      for (const frame of [damaged(frames[at]), ...frames.slice(at + 1, at + 3)]) {
        const before = player.world;
        try {
          player.take(frame);
        } catch (thrown) {
          assert.match(thrown.message, /a damaged frame/, thrown.stack);
          assert.deepEqual(player.world, before);
          refusals++;
          break;
        }
      }
    }
    assert.ok(refusals > ROUNDS / 4);
  });
}

const digits = (value) => value.toString(2);
const golomb = (value) => "0".repeat(digits(value + 1).length - 1) + digits(value + 1);
const number = (value) => (value === 0 ? "1" : golomb(digits(value).length) + digits(value).slice(1));
/** A column of over two numbers, a multiple of 1,024. Its first is `first`, and the others are 0. */
const column = (count, first = 0) => (first ? `100000${golomb(first)}${"1".repeat(1023)}` : "0") + "0".repeat(count / 1024 - 1);
const roster = (count) => `1${number(count)}${column(count, 2)}${column(count).repeat(3)}${number(1)}11`;

/** Returns a keyframe whose one component is a list of ints, and whose feed 0 has these bits. */
function keyframe(bits) {
  const catalog = new Writer().varint(2 ** 23).varint(1).text("Bag").varint(1).text("items").byte(1).byte(1).byte(0).double(0).varint(0).varint(0).finish();
  const body = [0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2))];
  const frame = new Writer().byte(17).varint(1).varint(1).varint(2 * catalog.length).raw(catalog).byte(0);
  return frame.varint(0).varint(2 * body.length).raw(Uint8Array.from(body)).finish();
}

/** Returns the bits of a feed in which `count` entities share a baseline of `items` zeros. */
function bags(count, items) {
  const baseline = `${number(1)}${number(0)}${number(1)}${number(0)}${number(items)}${"1".repeat(items)}0${number(0)}`;
  return `${roster(count)}1${number(0)}${baseline}${number(count)}${column(count)}00`;
}

test("a few bytes that stand for a huge view are refused", () => {
  const player = new Player();
  player.take(keyframe(bags(1024, 3)));
  assert.deepEqual([player.replica.entities.size, player.replica.entities.get(1024).components.Bag.items], [1024, [0, 0, 0]]);
  for (const bits of [`${roster(2 ** 23)}0`, bags(8192, 20000)]) {
    const frame = keyframe(bits);
    assert.ok(frame.length < 5000);
    assert.throws(() => player.take(frame), /over 1 GiB/);
  }
  assert.equal(player.replica.entities.size, 1024);
});

test("a block cannot claim more than its bytes can give", () => {
  assert.throws(() => new Reader(new Writer().varint(5).varint(2 ** 29).byte(0x10).byte(0).finish()).block(), /lz4/);
});
