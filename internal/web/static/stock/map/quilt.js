import { isMissing } from "../sprites.js";
import { edgesOf } from "./canvas.js";
import { Patch } from "./patch.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("../../../../../js/src/tickwire.js").TileMap} TileMap */

/** About the side of a patch's picture, and of a sketch, in pixels. */
const [PATCH_PIXELS, SKETCH_PIXELS] = [256, 128];
/** Tiles that are smaller than this many pixels on the screen are only sketched. */
const LEAST_PAINTED = 3;
/** Shrunken pictures are stretched this much at most, before the next finer ones take over. */
const MAX_STRETCH = 4 / 3;
/** A frame stops painting patches after this much work, as Patch counts it. That is some 10,000 tiles. */
const WORK_PER_FRAME = 170_000;
/** Beyond this many, patches that are out of view are dropped. Together they take 64 MB. */
const MAX_PATCHES = 256;

/** Paints a map from patches that it keeps, so that a frame costs by the screen's size and not by the tiles in view. */
export class Quilt {
  /** @type {Map<string, Patch>} */
  #patches = new Map();
  #subject;
  /** How many tiles from its cell something may be drawn. */
  #margin;

  /** @param {TileMap} map */
  constructor(map) {
    this.map = map;
    this.#subject = { map, tiles: new Tiles(map), reach: reachOf(map) };
    const offset = map.layers.reduce((most, { offsetX, offsetY }) => Math.max(most, Math.abs(offsetX), Math.abs(offsetY)), 0);
    this.#margin = this.#subject.reach + Math.ceil(offset);
  }

  /** Whether the map has no picture to show, and so only plain walls. */
  get isPlain() {
    return this.map.tilesets.every(({ image }) => image && isMissing(image));
  }

  /** @param {import("../../../../../js/src/tickwire.js").Area} area in which tiles have changed */
  spoil({ x, y, width, height }) {
    const margin = this.#margin + 1; // a plain wall's bevel depends on its neighbours
    for (const patch of this.#patches.values()) {
      const isAcross = patch.x < x + width + margin && patch.x + patch.span > x - margin;
      const isAlong = patch.y < y + height + margin && patch.y + patch.span > y - margin;
      if (isAcross && isAlong) patch.staleAt = Math.min(patch.staleAt, patch.shownAt);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context without a transform
   * @param {import("./canvas.js").View} view
   * @param {number} time
   */
  paint(context, view, time) {
    const { scale } = view;
    const level = levelFor(this.map, scale);
    const patches = this.#patchesIn(view, level);
    let work = 0;
    for (const patch of patches.filter(({ staleAt }) => staleAt <= time).sort((a, b) => a.staleAt - b.staleAt)) {
      const isBlank = patch.shownAt === 0;
      if (work < WORK_PER_FRAME || (isBlank && !level.cell)) work += patch.paint(time);
      else if (isBlank) patch.sketch(time); // which stands in until a later frame has time to paint it
    }

    // Neighbours share an edge at a whole pixel, so there is no seam. No patch changes its size while the view pans.
    const [originX, originY] = [Math.round(view.originX), Math.round(view.originY)];
    context.imageSmoothingEnabled = scale < (level.cell ? Math.max(this.map.tileWidth, this.map.tileHeight) - 0.01 : 1);
    context.imageSmoothingQuality = "low";
    for (const patch of patches) {
      const [left, right, bottom, top] = [patch.x, patch.x + patch.span, patch.y, patch.y + patch.span].map((n) => Math.round(n * scale));
      context.drawImage(patch.canvas, originX + left, originY - top, right - left, top - bottom);
      patch.shownAt = time;
    }
    this.#trim(time);
  }

  /**
   * @param {import("./canvas.js").View} view
   * @param {import("./patch.js").Level} level
   */
  #patchesIn(view, level) {
    const [{ span, step, cell }, margin, edges] = [level, this.#margin, edgesOf(view)];
    const [left, bottom] = [edges.left, edges.bottom].map((edge) => span * Math.floor(Math.max(edge, -margin) / span));
    const [right, top] = [Math.min(edges.right, this.map.width + margin), Math.min(edges.top, this.map.height + margin)];
    const patches = [];
    for (let y = bottom; y < top; y += span) {
      for (let x = left; x < right; x += span) {
        const key = `${cell?.shrink} ${step} ${x} ${y}`;
        const patch = this.#patches.get(key) ?? new Patch(this.#subject, level, x, y);
        this.#patches.delete(key); // The map keeps its order, so those that were shown longest ago come first.
        this.#patches.set(key, patch);
        patches.push(patch);
      }
    }
    return patches;
  }

  /** @param {number} time of this frame */
  #trim(time) {
    for (const [key, patch] of this.#patches) {
      // Another camera may be yet to draw in this frame, so the patches of the last few frames stay too.
      if (this.#patches.size <= MAX_PATCHES || patch.shownAt > time - 100) return;
      patch.canvas.width = 0; // which frees its pixels without waiting for the garbage collector
      this.#patches.delete(key);
    }
  }
}

/**
 * @param {TileMap} map
 * @param {number} scale pixels a tile
 * @returns {import("./patch.js").Level}
 */
function levelFor({ tileWidth, tileHeight }, scale) {
  if (scale < LEAST_PAINTED) {
    const step = 2 ** Math.max(0, Math.floor(-Math.log2(scale / MAX_STRETCH)));
    return { span: SKETCH_PIXELS * step, step };
  }
  const shrink = 2 ** Math.max(0, Math.floor(Math.log2((Math.max(tileWidth, tileHeight) * MAX_STRETCH) / scale)));
  const cell = { shrink, width: Math.ceil(tileWidth / shrink), height: Math.ceil(tileHeight / shrink) };
  return { span: Math.ceil(PATCH_PIXELS / Math.max(cell.width, cell.height)), step: 1, cell };
}

/**
 * Returns how many cells a tile of the map may jut out of its own, however it is flipped.
 * @param {TileMap} map
 */
function reachOf({ tilesets, tileWidth, tileHeight }) {
  let pixels = Math.max(tileWidth, tileHeight);
  for (const set of tilesets) {
    let side = Math.max(set.tileWidth, set.tileHeight, tileWidth, tileHeight);
    for (const { width, height } of set.cutouts.values()) side = Math.max(side, width, height);
    pixels = Math.max(pixels, side + Math.max(Math.abs(set.offsetX), Math.abs(set.offsetY)));
  }
  return Math.ceil(pixels / Math.min(tileWidth, tileHeight)) - 1;
}
