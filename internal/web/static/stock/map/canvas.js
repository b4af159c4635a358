/**
 * The part of the plane that a canvas shows, in pixels.
 * @typedef {object} View
 * @property {number} originX where the point (0, 0) lies, from the left
 * @property {number} originY and from the top
 * @property {number} scale pixels a unit
 * @property {number} width
 * @property {number} height
 */

/**
 * Returns the context of a new canvas that is not on the page.
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function newContext(width, height, settings) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/**
 * Returns the edges of a view, in units.
 * @param {View} view
 */
export function edgesOf({ originX, originY, scale, width, height }) {
  return { left: -originX / scale, right: (width - originX) / scale, bottom: (originY - height) / scale, top: originY / scale };
}
