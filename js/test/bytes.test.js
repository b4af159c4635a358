import assert from "node:assert/strict";
import { test } from "node:test";
import { Reader, Writer } from "../src/bytes.js";
import { xxh64 } from "../src/decode/hash.js";
import { readValue, writeValue } from "../src/values.js";

const read = (...bytes) => readValue(new Reader(Uint8Array.from(bytes)));
const roundTrip = (value) => readValue(new Reader(writeValue(new Writer(), value).finish()));
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

test("values come back as they were written", () => {
  const value = { a: [null, true, false, 0, -1, 64, -65, 2 ** 52 - 1, -(2 ** 53), 0.1, 1e300], "": "\ufeffé".repeat(99), ["__proto__"]: {} };
  assert.deepEqual(roundTrip(value), value);
  assert.deepEqual(roundTrip(nested(32)), nested(32));
});

test("a value is written as JSON would keep it", () => {
  assert.deepEqual(roundTrip({ gone: undefined, nan: NaN, when: new Date(0) }), { nan: null, when: "1970-01-01T00:00:00.000Z" });
  assert.equal(roundTrip(undefined), null);
  assert.throws(() => roundTrip(nested(33)), /at most 32/);
});

test("the server's entities, keys and large whole numbers are read", () => {
  assert.deepEqual([read(6, 0), read(6, 0x81, 1), read(8, 2, 3, 2, 2, 1, 0)], [null, 129, { 1: true, false: null }]);
  assert.equal(read(3, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x1f), -(2 ** 53 - 1));
});

test("a damaged value is refused", () => {
  const deep = Array(33).fill([7, 1]).flat();
  for (const bytes of [[], [9], [4, 0], [5, 2, 0], [7, 0xff, 0xff, 0x7f], [8, 1, 0, 0], [6, ...Array(10).fill(0xff), 0], [...deep, 0]]) {
    assert.throws(() => read(...bytes), /^Error: a damaged frame/, String(bytes));
  }
});

test("a compressed block may copy from its own output", () => {
  const block = Uint8Array.of(2 * 8 + 1, 23, 0x2f, 1, 2, 2, 0, 1, 0x10, 9);
  assert.deepEqual([...new Reader(block).block()], [...Array(11).fill([1, 2]).flat(), 9]);
});

test("XXH64 gives its known results", () => {
  const hashOf = (text) => xxh64(new TextEncoder().encode(text));
  assert.deepEqual(["", "a", "Nobody inspects the spammish repetition"].map(hashOf), [0xef46db3751d8e999n, 0xd24ec4f1a98c6e5bn, 0xfbcea83c8a378bf1n]);
});
