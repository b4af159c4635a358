// The world of ../../drifters.go. The simulation lies in typed arrays and only writes to
// the schema, so that it pays for no getter, and 16-bit rounding does not add up.
import { random, randomBelow, server } from "./room.js";

/** @import { Bits, Library } from "./room.js" */
/** @typedef {InstanceType<ReturnType<typeof defineEntity>>} Entity */

export const fieldSide = 1000;
const speed = 5;
const delta = 1 / 30;

// A 16-bit coordinate counts steps of 0.02 from -155 to 1,155. At 0.01 it could not span the field.
const stepsPerUnit = 50;
const lowest = -155;

/**
 * @param {Library} library
 * @param {Bits} bits
 */
export function defineEntity({ schema, t }, bits) {
  const coordinate = bits === 16 ? t.uint16 : t.float32;
  return schema({ x: coordinate(), y: coordinate(), hp: t.uint8(), team: t.uint8() }, "Entity");
}

export class Drifters {
  /**
   * @param {number} count
   * @param {Bits} bits
   * @param {number} side  of the square that they start in
   */
  constructor(count, bits, side = fieldSide) {
    this.bits = bits;
    this.side = side;
    this.Entity = defineEntity(server, bits);
    this.pool = server.createPool(this.Entity);
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    this.vx = new Float32Array(count);
    this.vy = new Float32Array(count);
    this.rows = Int32Array.from({ length: count }, (_, row) => row);
    this.turning = this.share(5);
    this.headings = new Float32Array(2 * this.turning.length);
    /** @type {Entity[]} a plain array, which is quicker to walk than a collection */
    this.entities = [];
    for (let row = 0; row < count; row++) this.spawn(row);
  }

  /** @param {number} row */
  spawn(row) {
    const entity = (this.entities[row] = this.pool.acquire());
    const radians = random() * 2 * Math.PI;
    this.vx[row] = Math.cos(radians) * speed;
    this.vy[row] = Math.sin(radians) * speed;
    this.x[row] = this.y[row] = 0;
    this.shift(row, random() * this.side, random() * this.side);
    entity.hp = 1 + randomBelow(100);
    entity.team = randomBelow(4);
    return entity;
  }

  /**
   * @param {number} row
   * @param {number} dx
   * @param {number} dy
   */
  shift(row, dx, dy) {
    const { x, y } = this;
    const entity = this.entities[row];
    x[row] += dx;
    y[row] += dy;
    if (this.bits === 16) {
      entity.x = ((x[row] - lowest) * stepsPerUnit + 0.5) | 0;
      entity.y = ((y[row] - lowest) * stepsPerUnit + 0.5) | 0;
    } else {
      entity.x = x[row];
      entity.y = y[row];
    }
  }

  /** @param {number} row */
  advance(row) {
    this.shift(row, this.vx[row] * delta, this.vy[row] * delta);
  }

  /**
   * Returns a slice that pick fills with so many percent of the rows.
   * @param {number} percent
   */
  share(percent) {
    return this.rows.subarray(0, Math.floor((this.rows.length * percent) / 100));
  }

  /** @param {Int32Array} share */
  pick(share) {
    const { rows } = this;
    for (let i = 0; i < share.length; i++) {
      const j = i + randomBelow(rows.length - i);
      [rows[i], rows[j]] = [rows[j], rows[i]];
    }
  }

  /** Picks who turns in the next tick of swarm, and where to. */
  drawTurns() {
    this.pick(this.turning);
    for (let i = 0; i < this.headings.length; i += 2) {
      const radians = random() * 2 * Math.PI;
      this.headings[i] = Math.cos(radians) * speed;
      this.headings[i + 1] = Math.sin(radians) * speed;
    }
  }

  swarm() {
    const { turning, headings } = this;
    for (let i = 0; i < turning.length; i++) {
      this.vx[turning[i]] = headings[2 * i];
      this.vy[turning[i]] = headings[2 * i + 1];
    }
    for (let row = 0; row < this.entities.length; row++) this.advance(row);
  }
}
