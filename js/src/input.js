import { Writer } from "./bytes.js";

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

/** The input that the player holds, and what the server has yet to hear of it. */
export class HeldInput {
  /** Its `pressed` is always 0. */
  value = AT_REST;

  #pressed = 0;
  /** The buttons that have gone down since the server last heard. */
  #wentDown = 0;
  #isNews = false;

  /** @param {Input} input */
  set(input) {
    const [old, now] = [this.value, { ...input, buttons: input.buttons >>> 0, pressed: 0 }];
    // A button that goes down and up again before the server hears of it is still a press.
    const released = this.#wentDown & ~now.buttons;
    this.#wentDown = (this.#wentDown | (now.buttons & ~old.buttons)) & now.buttons;
    this.#pressed |= input.pressed | released;
    this.#isNews ||= this.#pressed !== 0 || !isSame(old, now);
    this.value = now;
  }

  /** Makes the input news again, for a server that may have let go of it. */
  repeat() {
    this.#isNews ||= !isSame(this.value, AT_REST);
  }

  /** Returns the content of an Input frame, if there is news. */
  take() {
    if (!this.#isNews) return undefined;
    const { moveX, moveY, pitch, yaw, buttons } = this.value;
    const content = new Writer().float(moveX).float(moveY).float(pitch).float(yaw).varint(buttons).varint(this.#pressed >>> 0).finish();
    [this.#isNews, this.#pressed, this.#wentDown] = [false, 0, 0];
    return content;
  }
}

/**
 * @param {Input} a
 * @param {Input} b
 */
function isSame(a, b) {
  return a.moveX === b.moveX && a.moveY === b.moveY && a.pitch === b.pitch && a.yaw === b.yaw && a.buttons === b.buttons;
}
