/** A canvas draws an SVG afresh each time, so it is turned into pixels once, this many across. */
const SVG_PIXELS = 256;

/** @type {Map<string, {image?: HTMLImageElement, sprite?: HTMLImageElement | HTMLCanvasElement, isMissing?: boolean}>} */
const pictures = new Map();

/**
 * Returns a picture of the game at its own size, or undefined while it loads and if it is missing.
 * @param {string} name
 */
export function pictureOf(name) {
  return load(name).image;
}

/**
 * Is like pictureOf, for a picture that is drawn in each frame, at any size.
 * @param {string} name
 */
export function spriteOf(name) {
  const picture = load(name);
  return (picture.sprite ??= picture.image && /\.svg$/i.test(name) ? rasterize(picture.image) : picture.image);
}

/** @param {string} name */
export function isMissing(name) {
  return load(name).isMissing === true;
}

/** @param {string} name */
function load(name) {
  let picture = pictures.get(name);
  if (picture) return picture;
  pictures.set(name, (picture = {}));
  const image = new Image();
  image.onload = () => (picture.image = image);
  image.onerror = () => {
    picture.isMissing = true;
    console.warn(`Shape.image or a tileset: the game has no picture "${name}"`);
  };
  image.src = `images/${name.split("/").map(encodeURIComponent).join("/")}`;
  return picture;
}

/** @param {HTMLImageElement} image */
function rasterize(image) {
  const canvas = document.createElement("canvas");
  canvas.width = SVG_PIXELS;
  canvas.height = Math.max(1, SVG_PIXELS * (image.height / image.width || 1));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
