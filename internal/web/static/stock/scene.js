import { TickClock } from "./clock.js";
import { Figure } from "./figure.js";
import { eyesOf } from "./map/eyes.js";
import { Quilt } from "./map/quilt.js";

/**
 * @typedef {import("../tickwire.js").Entity} Entity
 * @typedef {{name: string, plane: string, visibility: string}} Game as the route /game describes it
 */

/** The map and the figures of the objects that a client sees. */
export class Scene {
  /** @type {Figure[]} from the bottom up */
  figures = [];
  /** @type {Figure | undefined} the one that stands for the player */
  own;
  /** @type {Quilt | undefined} if the room has a map */
  quilt;

  /** @type {Map<Entity, Figure>} */
  #byEntity = new Map();
  /** @type {Set<Entity>} */
  #changed = new Set();
  #needsSorting = true;
  #client;
  #collider;
  #hasShade;
  #clock;
  #tick;

  /**
   * @param {import("../tickwire.js").Client} client
   * @param {Game} game
   */
  constructor(client, { plane, visibility }) {
    /** @type {"y" | "z"} the world's axis that points up the screen */
    this.axis = plane === "xz" ? "z" : "y";
    this.#client = client;
    this.#collider = client.builtinName("Collider");
    this.#hasShade = visibility === "lineOfSight";
    this.#clock = new TickClock(client.tickRate);
    this.#tick = client.tick;
    const note = (/** @type {Entity} */ entity) => void this.#changed.add(entity);
    const resort = () => void (this.#needsSorting = true);
    for (const [component, handler] of Object.entries({ Position: note, Shape: note, [this.#collider]: note, Owner: resort, Agent: resort })) {
      client.onAdded(component, handler);
      client.onChanged(component, handler);
      client.onRemoved(component, handler);
    }
    client.onMapChanged((map, areas) => this.#showMap(map, areas));
    this.#showMap(client.map, []);
    client.onStatus(resort);
    client.onTick(() => this.#catchUp());
    this.#catchUp();
  }

  /**
   * Returns the eyes whose light is shown, or nothing if the game has no shade.
   * @param {number} time
   */
  eyes(time) {
    return this.#hasShade ? eyesOf(this.#client, this.figures, time) : undefined;
  }

  /**
   * @param {import("../tickwire.js").TileMap | null} map
   * @param {readonly import("../tickwire.js").Area[]} areas that have changed
   */
  #showMap(map, areas) {
    if (map === this.quilt?.map) for (const area of areas) this.quilt.spoil(area);
    else this.quilt = map ? new Quilt(map) : undefined;
  }

  #catchUp() {
    const [tick, tickMs, now] = [this.#client.tick, this.#clock.tickMs, performance.now()];
    const due = this.#clock.arrive(tick, now);
    const beat = { tick, ticks: Math.max(1, tick - this.#tick), tickMs, now, due, span: { start: now, end: due + tickMs } };
    this.#tick = tick;
    for (const entity of this.#changed) this.#update(entity, beat);
    this.#changed.clear();
    if (this.#needsSorting) this.#sort();
  }

  /**
   * @param {Entity} entity
   * @param {import("./figure.js").Beat} beat
   */
  #update(entity, beat) {
    const known = this.#byEntity.get(entity);
    if (!Figure.canDraw(entity)) {
      if (this.#byEntity.delete(entity)) this.#needsSorting = true;
    } else if (known) {
      const layer = known.shape.layer;
      known.update(this.axis, beat);
      this.#needsSorting ||= layer !== known.shape.layer;
    } else {
      const figure = new Figure(entity, this.#collider);
      figure.update(this.axis);
      this.#byEntity.set(entity, figure);
      this.#needsSorting = true;
    }
  }

  #sort() {
    this.#needsSorting = false;
    this.figures = [...this.#byEntity.values()].sort((a, b) => a.shape.layer - b.shape.layer || a.entity.id - b.entity.id);
    this.own = this.#findOwn();
  }

  /** Prefers an avatar, then the player's entity itself, and then stays with the first object that the player has had. */
  #findOwn() {
    const { player } = this.#client;
    const owned = [...this.#byEntity.values()].filter(({ entity }) => entity.components.Owner?.player === player || entity.id === player);
    return owned.find(({ entity }) => entity.components.Agent) ?? owned.find(({ entity }) => entity.id === player) ?? owned[0];
  }
}
