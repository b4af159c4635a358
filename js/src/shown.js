import { Handlers } from "./handlers.js";
import { Item } from "./news.js";
import { Playback } from "./playback.js";
import { Tape } from "./tape.js";
import { World } from "./world.js";

/**
 * The objects as they are drawn. The page plays the confirmed ticks back itself, unless the game has predicted rules.
 * Then the Go client works out all that is shown, since its modules must see the same.
 */
export class Shown {
  /** @type {ReadonlyMap<number, import("./tickwire.js").Entity>} */
  entities = new Map();
  /** The fractional tick at which other players' objects are shown. */
  tick = 0;
  /** Changes whenever more than positions and rotations may have changed. */
  version = 0;

  #session;
  #confirmed;
  /** @type {World | undefined} */
  #predicted;

  /**
   * @param {import("./runtime.js").Session} session
   * @param {World} confirmed
   */
  constructor(session, confirmed) {
    this.#session = session;
    this.#confirmed = confirmed;
  }

  /**
   * Moves the objects to where they are now, and tells the Go client which tick that is.
   * @param {number} now in milliseconds
   * @param {number} newest the last confirmed tick
   */
  advance(now, newest) {
    const world = this.#confirmed;
    if (world.isPredicted) return this.#readPrediction();
    const playback = (world.playback ??= new Playback(world.entities.values(), newest, this.#session.tickRate, now));
    playback.advance(now);
    ({ entities: this.entities, tick: this.tick, version: this.version } = playback);
    this.#session.drawn(this.tick);
  }

  #readPrediction() {
    let world = (this.#predicted ??= new World(new Handlers()));
    const bytes = this.#session.show();
    this.#confirmed.playback = undefined;
    if (!bytes) return;
    for (const tape = new Tape(bytes); tape.hasMore; ) {
      const item = tape.next();
      if (item === Item.SHOWN) this.tick = tape.next();
      else if (item === Item.MOVED) world = this.#predicted = new World(new Handlers());
      else world.read(item, tape);
    }
    this.entities = world.entities;
    world.endTick(this.tick);
    this.version++;
  }
}
