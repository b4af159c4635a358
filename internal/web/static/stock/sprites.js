/** A canvas draws an SVG afresh each time, so it is turned into pixels once, this many across. */
const SVG_PIXELS = 256;

/** @type {Map<string, HTMLImageElement | HTMLCanvasElement | undefined>} */
const sprites = new Map();

/**
 * Returns a picture of the game's images folder, or undefined while it loads and if it is missing.
 * @param {string} name
 */
export function spriteOf(name) {
  if (!sprites.has(name)) load(name);
  return sprites.get(name);
}

/** @param {string} name */
function load(name) {
  sprites.set(name, undefined);
  const image = new Image();
  image.onload = () => sprites.set(name, /\.svg$/i.test(name) ? rasterize(image) : image);
  image.onerror = () => console.warn(`Shape.image: the game's images folder has no picture "${name}"`);
  image.src = `images/${name.split("/").map(encodeURIComponent).join("/")}`;
}

/** @param {HTMLImageElement} image */
function rasterize(image) {
  const canvas = document.createElement("canvas");
  canvas.width = SVG_PIXELS;
  canvas.height = Math.max(1, SVG_PIXELS * (image.height / image.width || 1));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
