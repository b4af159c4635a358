// The protocol's values: what options, parameters, notifications and messages hold.

import { expect } from "./bytes.js";

/** @typedef {import("./tickwire.js").Value} Value */

const [NIL, FALSE, TRUE, WHOLE, DOUBLE, TEXT, ENTITY, LIST, MAP] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const MAX_DEPTH = 32;

/**
 * An entity becomes its id or null, and a map's keys become strings.
 * @param {import("./bytes.js").Reader} reader
 * @returns {Value}
 */
export function readValue(reader, depth = 0) {
  const tag = reader.byte();
  switch (tag) {
    case NIL:
      return null;
    case FALSE:
    case TRUE:
      return tag === TRUE;
    case WHOLE:
      return reader.zigzag();
    case DOUBLE:
      return reader.double();
    case TEXT:
      return reader.text();
    case ENTITY:
      return reader.varint() || null;
  }
  expect(tag <= MAP, "a value has an unknown tag");
  expect(depth < MAX_DEPTH, "a value is nested too deeply");
  const [length, next] = [reader.count(), () => readValue(reader, depth + 1)];
  if (tag === LIST) return Array.from({ length }, next);
  return Object.fromEntries(Array.from({ length }, () => {
    const key = next();
    expect(typeof key !== "object", "a key is not a string, a number or a bool");
    return [key, next()];
  }));
}

/**
 * Writes what JSON would keep of a value: an undefined field is left out, and NaN is nil.
 * It throws a TypeError for what JSON refuses, and for a value that is nested too deeply.
 * @param {import("./bytes.js").Writer} writer
 * @param {unknown} value
 */
export function writeValue(writer, value) {
  write(writer, JSON.parse(JSON.stringify(value) ?? "null"), 0);
  return writer;
}

/**
 * @param {import("./bytes.js").Writer} writer
 * @param {Value} value
 * @param {number} depth
 */
function write(writer, value, depth) {
  if (value === null) {
    writer.byte(NIL);
  } else if (typeof value === "boolean") {
    writer.byte(value ? TRUE : FALSE);
  } else if (typeof value === "string") {
    writer.byte(TEXT).text(value);
  } else if (typeof value === "number") {
    if (Number.isInteger(value) && Math.abs(value) < 2 ** 52) writer.byte(WHOLE).varint(value < 0 ? -2 * value - 1 : 2 * value);
    else writer.byte(DOUBLE).double(value);
  } else if (depth === MAX_DEPTH) {
    throw new TypeError(`a value may be at most ${MAX_DEPTH} lists and maps deep`);
  } else if (Array.isArray(value)) {
    writer.byte(LIST).varint(value.length);
    for (const item of value) write(writer, item, depth + 1);
  } else {
    const entries = Object.entries(value);
    writer.byte(MAP).varint(entries.length);
    for (const [key, item] of entries) write(writer.byte(TEXT).text(key), item, depth + 1);
  }
}
