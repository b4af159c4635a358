import { Reader, expect } from "../bytes.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {number} kind
 * @property {boolean} isList
 * @property {number} audience
 * @property {number} precision 0 for exact
 * @property {string[]} values of an enum
 *
 * @typedef {{name: string, fields: Field[]}} Schema
 *
 * @typedef {object} Catalog
 * @property {number} maxEntities
 * @property {Schema[]} components
 */

export const [BOOL, INT, FLOAT, DOUBLE, STRING, ENUM, ENTITY] = [0, 1, 2, 3, 4, 5, 6];
export const [ALL, OWNER, TEAM, NEVER] = [0, 1, 2, 3];

const [MAX_COMPONENTS, MAX_FIELDS, MAX_ENUM_VALUES] = [1024, 64, 256];

/**
 * Reads a catalog up to its commands, which only the server checks.
 * @param {Uint8Array} bytes
 * @returns {Catalog}
 */
export function readCatalog(bytes) {
  const reader = new Reader(bytes);
  return {
    maxEntities: reader.varint(),
    components: readNamed(reader, MAX_COMPONENTS, () => ({ name: reader.text(), fields: readNamed(reader, MAX_FIELDS, readField) })),
  };
}

/**
 * Reads a count, and that many items whose names differ.
 * @template {{name: string}} T
 * @param {Reader} reader
 * @param {number} max
 * @param {(reader: Reader) => T} read
 */
function readNamed(reader, max, read) {
  /** @type {Map<string, T>} */
  const items = new Map();
  for (let left = reader.count(max); left > 0; left--) {
    const item = read(reader);
    expect(!items.has(item.name), "the catalog has a name twice");
    items.set(item.name, item);
  }
  return [...items.values()];
}

/**
 * @param {Reader} reader
 * @returns {Field}
 */
function readField(reader) {
  const [name, kind, list, audience, precision] = [reader.text(), reader.byte(), reader.byte(), reader.byte(), reader.double()];
  const values = Array.from({ length: reader.count(MAX_ENUM_VALUES) }, () => reader.text());
  expect(kind <= ENTITY && list <= 1 && audience <= NEVER, "the catalog has an unknown kind of field");
  expect(precision === 0 || (precision > 0 && precision < Infinity && (kind === FLOAT || kind === DOUBLE)), "the catalog has a bad precision");
  return { name, kind, isList: list === 1, audience, precision, values };
}
