import { paintCaptions } from "./captions.js";
import { paintGround } from "./ground.js";
import { spriteOf } from "./sprites.js";

/**
 * @typedef {import("./figure.js").Figure} Figure
 * @typedef {import("./captions.js").Caption} Caption
 */

const NIGHT = "#0b0e14";
/** Boxes of this size under everything else are floors, and the grid and the map lie on them. */
const FLOOR_SIZE = 10;
/** So that nothing vanishes in a wide view. */
const LEAST_PIXELS = 1.5;

/** Paints one picture of a scene. It works in pixels, from the top left. */
export class Painter {
  #context;
  #width;
  #height;
  #time = 0;
  #scale = 1; // pixels a unit
  #originX = 0;
  #originY = 0;
  #color = "";
  /** @type {Caption[]} */
  #captions = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {number} height
   */
  constructor(context, width, height) {
    this.#context = context;
    this.#width = width;
    this.#height = height;
  }

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {import("./director.js").Camera} camera
   * @param {number} time
   * @returns {number} how many figures were in view
   */
  paint(scene, camera, time) {
    const context = this.#context;
    this.#time = time;
    this.#scale = this.#height / 2 / camera.size;
    this.#originX = this.#width / 2 - camera.x * this.#scale;
    this.#originY = this.#height / 2 + camera[scene.axis] * this.#scale;
    context.save();
    context.lineCap = context.lineJoin = "round";
    context.imageSmoothingQuality = "high"; // sprites are mostly drawn far smaller than they are
    this.#setColor(NIGHT);
    context.fillRect(0, 0, this.#width, this.#height);
    if (scene.quilt?.map.background) {
      this.#setColor(scene.quilt.map.background);
      context.fillRect(0, 0, this.#width, this.#height);
    }
    const view = { originX: this.#originX, originY: this.#originY, scale: this.#scale, width: this.#width, height: this.#height };
    const floors = scene.figures.findIndex(({ shape }) => shape.kind !== "box" || shape.size < FLOOR_SIZE);
    let painted = 0;
    scene.figures.forEach((figure, index) => {
      if (index === floors) paintGround(context, view, scene, time);
      if (figure.trail ? this.#paintPath(figure, figure.trail) : this.#paintBody(figure)) painted++;
    });
    if (floors < 0) paintGround(context, view, scene, time);
    paintCaptions(context, this.#captions, scene.own);
    context.restore();
    return painted;
  }

  /** @param {Figure} figure */
  #paintBody(figure) {
    const { shape } = figure;
    const x = this.#screenX(figure.x.at(this.#time));
    const y = this.#screenY(figure.y.at(this.#time));
    const size = this.#pixels(shape.size);
    const sprite = shape.image ? spriteOf(shape.image) : undefined;
    const height = this.#pixels(figure.height);
    const tall = sprite ? (size * sprite.height) / sprite.width : height;
    if (!this.#sees(x, x, y, y, Math.max(size, height, tall))) return false;
    this.#setColor(figure.color);
    const angle = (-figure.rotation.at(this.#time) * Math.PI) / 180;
    if (shape.kind === "box") this.#stamp(undefined, x, y, size, height, angle);
    else if (shape.kind === "circle" || !sprite) this.#fillDisc(x, y, size / 2);
    if (sprite) this.#stamp(sprite, x, y, size, tall, angle);
    this.#caption(figure, x, y - tall / 2);
    return true;
  }

  /**
   * @param {Figure} figure
   * @param {import("./trail.js").Trail} trail
   */
  #paintPath(figure, trail) {
    const [context, { box, shape }, size] = [this.#context, figure, this.#pixels(figure.shape.size)];
    const [left, right, top, bottom] = [this.#screenX(box.left), this.#screenX(box.right), this.#screenY(box.top), this.#screenY(box.bottom)];
    if (figure.isEmpty || !this.#sees(left, right, top, bottom, 2 * size)) return false;
    const points = trail.at(this.#time).map((n, i) => (i % 2 === 0 ? this.#screenX(n) : this.#screenY(n)));
    context.beginPath();
    context.moveTo(points[0], points[1]);
    for (let i = 0; i < points.length; i += 2) context.lineTo(points[i] + 1e-3, points[i + 1]); // a lone point makes a dot
    context.strokeStyle = figure.color;
    context.lineWidth = size;
    context.stroke();

    const sprite = shape.image ? spriteOf(shape.image) : undefined;
    const [x, y] = points.slice(-2);
    const [neckX, neckY] = points.slice(-4);
    if (sprite) this.#stamp(sprite, x, y, size, (size * sprite.height) / sprite.width, Math.atan2(y - neckY, x - neckX));
    this.#caption(figure, this.#screenX(figure.x.at(this.#time)), this.#screenY(figure.y.at(this.#time)) - size / 2);
    return true;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   */
  #fillDisc(x, y, radius) {
    this.#context.beginPath();
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#context.fill();
  }

  /**
   * Draws a sprite, or else a box, about its middle.
   * @param {CanvasImageSource | undefined} sprite
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {number} angle in radians, clockwise
   */
  #stamp(sprite, x, y, width, height, angle) {
    const context = this.#context;
    if (angle !== 0) {
      context.save();
      context.translate(x, y);
      context.rotate(angle);
      x = y = 0;
    }
    if (sprite) context.drawImage(sprite, x - width / 2, y - height / 2, width, height);
    else context.fillRect(x - width / 2, y - height / 2, width, height);
    if (angle !== 0) context.restore();
  }

  /**
   * @param {Figure} figure
   * @param {number} x
   * @param {number} y of its top
   */
  #caption(figure, x, y) {
    if (figure.label || figure.entity.components.Health) this.#captions.push({ figure, x, y });
  }

  /**
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} bottom
   * @param {number} margin
   */
  #sees(left, right, top, bottom, margin) {
    return right > -margin && left < this.#width + margin && bottom > -margin && top < this.#height + margin;
  }

  /** @param {string} color which the canvas would parse each time that it is set */
  #setColor(color) {
    if (color !== this.#color) this.#context.fillStyle = this.#color = color;
  }

  /** @param {number} size */
  #pixels(size) {
    return size > 0 ? Math.max(LEAST_PIXELS, size * this.#scale) : 1e-3;
  }

  /** @param {number} x */
  #screenX(x) {
    return this.#originX + x * this.#scale;
  }

  /** @param {number} y */
  #screenY(y) {
    return this.#originY - y * this.#scale;
  }
}
