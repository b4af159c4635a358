// The paths of inputs.json, for the keys at each place of a US keyboard.

/** Those that the rules below do not name. */
const IRREGULAR = new Map([["Equal", "equals"], ["NumpadAdd", "numpadPlus"], ["NumpadSubtract", "numpadMinus"],
  ["NumpadDecimal", "numpadPeriod"], ["NumpadEqual", "numpadEquals"]]);

/**
 * Letter case does not matter in a path.
 * @param {string} code a KeyboardEvent's
 * @returns {string} the path of the key
 */
export function pathOfKey(code) {
  const name = IRREGULAR.get(code) ?? code
    .replace(/^(Key|Digit)/, "")
    .replace(/^Arrow(.+)/, "$1Arrow")
    .replace(/^(Shift|Control|Alt|Meta|Bracket)(Left|Right)$/, "$2$1")
    .replace("Control", "Ctrl");
  return `<keyboard>/${name.toLowerCase()}`;
}

/** By the bits of a PointerEvent's buttons. */
export const BUTTON_PATHS = ["left", "right", "middle", "back", "forward"].map((name) => `<mouse>/${name}button`);
