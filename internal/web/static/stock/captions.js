// Labels and health bars. They lie over all layers, and keep their size at any zoom.

/**
 * @typedef {import("./figure.js").Figure} Figure
 * @typedef {{figure: Figure, x: number, y: number}} Caption at the top of its figure, in pixels
 */

/** More than this could not be read, and text is slow to draw. */
const MAX_CAPTIONS = 200;
const MAX_LABEL_WIDTH = 240;
const [BAR_WIDTH, BAR_HEIGHT, GAP] = [28, 3, 6];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Caption[]} captions from the bottom up
 * @param {Figure | undefined} own
 */
export function paintCaptions(context, captions, own) {
  context.font = "600 12px Inter, system-ui, sans-serif";
  context.textAlign = "center";
  context.textBaseline = "bottom";
  context.strokeStyle = "rgb(11 14 20 / 80%)";
  context.lineWidth = 3;
  for (const caption of captions.slice(-MAX_CAPTIONS)) {
    if (caption.figure !== own) paintCaption(context, caption, "#c3cbda");
  }
  const ownCaption = captions.find(({ figure }) => figure === own);
  if (ownCaption) paintCaption(context, ownCaption, "#5ee0a0");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Caption} caption
 * @param {string} color
 */
function paintCaption(context, { figure, x, y }, color) {
  const health = figure.entity.components.Health;
  y -= GAP;
  if (health?.current > 0 && health.max > 0) {
    y -= BAR_HEIGHT;
    paintBar(context, x - BAR_WIDTH / 2, y, Math.min(1, health.current / health.max));
    y -= 2;
  }
  if (!figure.label) return;
  context.fillStyle = color;
  context.strokeText(figure.label, x, y, MAX_LABEL_WIDTH);
  context.fillText(figure.label, x, y, MAX_LABEL_WIDTH);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} fraction
 */
function paintBar(context, x, y, fraction) {
  context.fillStyle = "rgb(255 255 255 / 18%)";
  context.fillRect(x, y, BAR_WIDTH, BAR_HEIGHT);
  context.fillStyle = fraction > 0.5 ? "#5ee0a0" : fraction > 0.25 ? "#f5c451" : "#ff6b6b";
  context.fillRect(x, y, BAR_WIDTH * fraction, BAR_HEIGHT);
}
