/** How far a finger moves before that is a swipe. */
const SWIPE_PIXELS = 22;
const WHEEL_PIXELS_TO_DOUBLE = 400;
const PIXELS_A_LINE = 33;

/**
 * Hears the wheel, pinches and swipes.
 * @param {HTMLElement} surface
 * @param {object} hearer
 * @param {(factor: number) => void} hearer.zoom
 * @param {(dx: number, dy: number) => void} hearer.swipe with zeros when the finger lifts
 */
export function hearGestures(surface, { zoom, swipe }) {
  /** @type {Map<number, {x: number, y: number}>} */
  const fingers = new Map();

  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
    zoom(2 ** ((-pixels * (event.ctrlKey ? 4 : 1)) / WHEEL_PIXELS_TO_DOUBLE)); // a touchpad's pinch comes with ctrlKey
  }, { passive: false });

  surface.addEventListener("pointerdown", ({ pointerType, pointerId, x, y }) => {
    if (pointerType === "touch") fingers.set(pointerId, { x, y });
  });

  surface.addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = fingers.get(pointerId);
    if (!last) return;
    const other = [...fingers.values()].find((finger) => finger !== last);
    if (other) zoom((1 + Math.hypot(x - other.x, y - other.y)) / (1 + Math.hypot(last.x - other.x, last.y - other.y)));
    else if (Math.hypot(x - last.x, y - last.y) >= SWIPE_PIXELS) swipe(x - last.x, y - last.y);
    else return;
    fingers.set(pointerId, { x, y });
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    surface.addEventListener(type, ({ pointerId }) => fingers.delete(pointerId) && swipe(0, 0));
  }
}
