/** @typedef {Required<import("./tickwire.js").Input>} Input */

const LARGEST_FLOAT = 3.4e38;

/** @type {Input} */
const AT_REST = { moveX: 0, moveY: 0, pitch: 0, yaw: 0, buttons: 0, pressed: 0 };

/**
 * Returns an input with some fields changed, or throws if one of those is wrong.
 * @param {import("./tickwire.js").Input} fields
 * @param {Input} [input]
 * @returns {Input}
 */
export function checkInput(fields, input = AT_REST) {
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw new TypeError("setInput takes an object, such as { moveX: 1 }");
  }
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(AT_REST, name)) throw new TypeError(`setInput: there is no field "${name}"; the fields are ${Object.keys(AT_REST).join(", ")}`);
    if (typeof value !== "number") throw new TypeError(`setInput: ${name} must be a number, not ${value === null ? "null" : `a value of type ${typeof value}`}`);
    if (!(Math.abs(value) < LARGEST_FLOAT)) throw new RangeError(`setInput: ${name} must be finite, not ${value}`);
    if ((name === "buttons" || name === "pressed") && value !== (value | 0) && value !== value >>> 0) {
      throw new RangeError(`setInput: ${name} must be a whole number of 32 bits, not ${value}`);
    }
  }
  return { ...input, ...Object.fromEntries(given) };
}
