// Draws a frame's ImGui list. The Go type frontend.Draw says what each kind is.

import { blank } from "./pictures.js";

/**
 * @typedef {import("./output.js").Rect} Rect
 * @typedef {import("./pictures.js").Pictures} Pictures
 * @typedef {CanvasRenderingContext2D} Context
 */

const [TEXT, RECT, CIRCLE, TEXTURE, WINDOW] = [0, 1, 2, 3, 4];
const MIDDLE_LEFT = 3;
const LINE_HEIGHT = 1.25;
const TITLE_SIZE = 13;
const TITLE_MARGIN = 8;
/** @type {CanvasTextAlign[]} */
const ALIGNMENTS = ["left", "center", "right"];

const scratch = document.createElement("canvas");

/**
 * @param {Context} context
 * @param {import("./output.js").Draw[]} draws
 * @param {Pictures} pictures
 */
export function drawList(context, draws, pictures) {
  /** @type {Rect | undefined} */
  let clipped;
  context.save();
  for (const draw of draws) {
    const clip = draw[2];
    if (!clipped?.every((n, i) => n === clip[i])) {
      context.restore();
      context.save();
      clipTo(context, (clipped = clip));
    }
    drawItem(context, draw, pictures);
  }
  context.restore();
}

/**
 * @param {Context} context
 * @param {import("./output.js").Draw} draw
 * @param {Pictures} pictures
 */
function drawItem(context, [kind, rect, , rgba, size, anchor, texture, text], pictures) {
  context.fillStyle = hex(rgba, 8);
  switch (kind) {
    case TEXT:
      return drawText(context, text, rect, size, anchor);
    case RECT:
      return context.fillRect(...rect);
    case CIRCLE:
      return drawCircle(context, rect, size);
    case TEXTURE:
      return drawTexture(context, pictures.get(texture), rect, rgba);
    case WINDOW:
      return drawWindow(context, text, rect, size);
  }
}

/**
 * @param {Context} context
 * @param {string} text
 * @param {Rect} rect
 * @param {number} size
 * @param {number} anchor
 */
function drawText(context, text, [x, y, width, height], size, anchor) {
  const [column, row] = [anchor % 3, Math.floor(anchor / 3)];
  const lines = text.split("\n");
  const pitch = size * LINE_HEIGHT;
  const top = y + ((height - pitch * lines.length) * row) / 2;
  context.font = `${size}px Inter, system-ui, sans-serif`;
  context.textAlign = ALIGNMENTS[column];
  context.textBaseline = "middle";
  lines.forEach((line, i) => context.fillText(line, x + (width * column) / 2, top + pitch * (i + 0.5)));
}

/**
 * @param {Context} context
 * @param {Rect} rect
 * @param {number} thickness
 */
function drawCircle(context, [x, y, width], thickness) {
  const radius = width / 2;
  context.beginPath();
  context.arc(x + radius, y + radius, Math.max(radius - thickness / 2, 0), 0, 2 * Math.PI);
  if (thickness === 0) return context.fill();
  context.strokeStyle = context.fillStyle;
  context.lineWidth = thickness;
  return context.stroke();
}

/**
 * @param {Context} context
 * @param {HTMLImageElement | HTMLCanvasElement | undefined} picture
 * @param {Rect} rect
 * @param {number} rgba
 */
function drawTexture(context, picture, rect, rgba) {
  if (!picture) return;
  const rgb = rgba >>> 8;
  context.globalAlpha = (rgba & 0xff) / 0xff;
  context.drawImage(rgb === 0xffffff ? picture : tinted(picture, rgb, rect), ...rect);
  context.globalAlpha = 1;
}

/**
 * Multiplies a picture by a color, with no more pixels than will show.
 * @param {HTMLImageElement | HTMLCanvasElement} picture
 * @param {number} rgb
 * @param {Rect} rect
 */
function tinted(picture, rgb, rect) {
  const pixels = (/** @type {number} */ own, /** @type {number} */ shown) => Math.min(own, Math.ceil(Math.abs(shown) * devicePixelRatio) || 1);
  const [width, height] = [pixels(picture.width, rect[2]), pixels(picture.height, rect[3])];
  const context = blank(scratch, width, height);
  context.drawImage(picture, 0, 0, width, height);
  context.globalCompositeOperation = "multiply";
  context.fillStyle = hex(rgb, 6);
  context.fillRect(0, 0, width, height);
  context.globalCompositeOperation = "destination-in"; // the fill has made it opaque
  context.drawImage(picture, 0, 0, width, height);
  return scratch;
}

/**
 * @param {Context} context
 * @param {string} title
 * @param {Rect} rect
 * @param {number} barHeight
 */
function drawWindow(context, title, [x, y, width, height], barHeight) {
  context.save();
  clipTo(context, [x, y, width, height]);
  context.fillRect(x, y, width, height);
  context.fillStyle = "#ffffff1f";
  context.fillRect(x, y, width, barHeight);
  context.fillStyle = "#fff";
  drawText(context, title.replaceAll("\n", " "), [x + TITLE_MARGIN, y, width, barHeight], TITLE_SIZE, MIDDLE_LEFT);
  context.restore();
}

/**
 * @param {Context} context
 * @param {Rect} rect
 */
function clipTo(context, rect) {
  context.beginPath();
  context.rect(...rect);
  context.clip();
}

/**
 * @param {number} color
 * @param {number} digits
 */
function hex(color, digits) {
  return `#${color.toString(16).padStart(digits, "0")}`;
}
