/**
 * @typedef {import("./output.js").ModuleCamera} ModuleCamera
 * @typedef {(context: CanvasRenderingContext2D, camera: import("./output.js").Camera, width: number, height: number) => void} DrawWorld
 */

/** Modules' images, and what their cameras see, by asset. */
export class Pictures {
  /** @type {Map<number, HTMLImageElement>} */
  #images = new Map();
  /** @type {Map<number, {camera: ModuleCamera, canvas?: HTMLCanvasElement, isDrawn: boolean}>} */
  #views = new Map();
  #drawWorld;

  /** @param {DrawWorld} drawWorld */
  constructor(drawWorld) {
    this.#drawWorld = drawWorld;
  }

  /**
   * @param {number} asset
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {() => void} onFault
   */
  add(asset, bytes, onFault) {
    const image = new Image();
    image.onerror = () => this.#images.has(asset) && onFault();
    image.src = URL.createObjectURL(new Blob([bytes]));
    this.#images.set(asset, image);
  }

  /** @param {number} asset */
  remove(asset) {
    const url = this.urlOf(asset);
    if (url) URL.revokeObjectURL(url);
    this.#images.delete(asset);
  }

  clear() {
    for (const asset of this.#images.keys()) this.remove(asset);
    this.#views.clear();
  }

  /** @param {ModuleCamera[]} cameras of a new frame */
  aim(cameras) {
    const old = this.#views;
    this.#views = new Map(cameras.map((camera) => [camera.output, { camera, canvas: old.get(camera.output)?.canvas, isDrawn: false }]));
  }

  /**
   * @param {number} asset
   * @returns {string | undefined} nothing for a camera's picture
   */
  urlOf(asset) {
    return this.#images.get(asset)?.src;
  }

  /**
   * A camera draws only in the frames in which its picture is asked for.
   * @param {number} asset
   * @returns {HTMLImageElement | HTMLCanvasElement | undefined} nothing if it is not ready
   */
  get(asset) {
    const image = this.#images.get(asset);
    if (image) return image.complete && image.naturalWidth > 0 ? image : undefined;
    const view = this.#views.get(asset);
    if (!view?.camera.isActive) return undefined;
    view.canvas ??= document.createElement("canvas");
    if (!view.isDrawn) {
      const { width, height } = view.camera;
      this.#drawWorld(blank(view.canvas, width, height), view.camera, width, height);
      view.isDrawn = true;
    }
    return view.canvas;
  }
}

/**
 * Empties a canvas, and gives it a size.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  canvas.width = width; // which also resets its context
  if (canvas.height !== height) canvas.height = height;
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
