// Reads all connected gamepads as one. The Go package frontend applies the dead zone.

/** By their places in the standard layout. The triggers, at 6 and 7, are read as amounts instead. */
const BUTTON_PATHS = ["buttonSouth", "buttonEast", "buttonWest", "buttonNorth", "leftShoulder", "rightShoulder", "", "", "select", "start",
  "leftStickPress", "rightStickPress", "dpad/up", "dpad/down", "dpad/left", "dpad/right"].map((name) => name && `<gamepad>/${name.toLowerCase()}`);

/** A page that never sees a gamepad never asks for one. */
let hasConnected = false;
addEventListener("gamepadconnected", () => (hasConnected = true));

/**
 * @returns {{buttons: string[], axes: Record<string, number>} | undefined} the paths of the buttons that are down, and a
 *   frontend.Gamepad; nothing until a gamepad has connected
 */
export function readGamepads() {
  if (!hasConnected) return undefined;
  // Any other layout may have an axis that rests at one end, such as a throttle.
  const pads = document.hasFocus() ? navigator.getGamepads().flatMap((pad) => (pad?.mapping === "standard" ? [pad] : [])) : [];
  /** @param {(pad: Gamepad) => number | undefined} read */
  const furthest = (read) => pads.map((pad) => read(pad) ?? 0).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
  return {
    buttons: BUTTON_PATHS.filter((path, i) => path && pads.some((pad) => pad.buttons[i]?.pressed)),
    axes: {
      leftX: furthest((pad) => pad.axes[0]),
      leftY: -furthest((pad) => pad.axes[1]),
      rightX: furthest((pad) => pad.axes[2]),
      rightY: -furthest((pad) => pad.axes[3]),
      leftTrigger: furthest((pad) => pad.buttons[6]?.value),
      rightTrigger: furthest((pad) => pad.buttons[7]?.value),
    },
  };
}
