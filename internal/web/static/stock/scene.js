import { Figure } from "./figure.js";
import { eyesOf } from "./map/eyes.js";
import { Quilt } from "./map/quilt.js";

/**
 * @typedef {import("../../../../js/src/tickwire.js").Entity} Entity
 * @typedef {{name: string, plane: string, visibility: string, kinds?: Record<string, {visibility: string}>, fixedRooms?: boolean, watch?: boolean}} Game as the route /game describes it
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
  /** The version of the shown objects that `figures` lists. */
  #version = -1;
  #time = performance.now();
  #client;
  #collider;
  #hasShade;

  /**
   * @param {import("../../../../js/src/client.js").Client} client
   * @param {Game} game
   */
  constructor(client, { plane, visibility }) {
    /** @type {"y" | "z"} the world's axis that points up the screen */
    this.axis = plane === "xz" ? "z" : "y";
    this.#client = client;
    this.#collider = client.builtinName("Collider");
    this.#hasShade = visibility === "lineOfSight";
    /** Stops following the client's map. */
    this.close = client.onMapChanged((map, areas) => this.#showMap(map, areas));
    this.#showMap(client.map, []);
    this.advance(this.#time);
  }

  /**
   * Brings the figures to where the client shows their objects.
   * @param {number} time of the frame
   */
  advance(time) {
    const { entities, version } = this.#client.show(time);
    const beat = { start: this.#time, tickMs: 1000 / this.#client.tickRate };
    this.#time = time;
    const hasOthers = version !== this.#version && this.#cast(entities);
    let isSorted = !hasOthers;
    for (const figure of this.figures) {
      const { layer } = figure.shape;
      figure.update(this.axis, beat);
      isSorted &&= layer === figure.shape.layer;
    }
    if (!isSorted) this.figures.sort((a, b) => a.shape.layer - b.shape.layer || a.entity.id - b.entity.id);
    if (version !== this.#version) this.own = this.#findOwn();
    this.#version = version;
  }

  /**
   * Returns the Positions that a module may see an object at: the shown one, or without prediction the confirmed one.
   * @param {Figure} figure
   */
  placesOf({ entity }) {
    return [entity.components.Position, this.#client.entities.get(entity.id)?.components.Position];
  }

  /**
   * Returns the eyes whose light is shown, or nothing if the game has no shade.
   * @param {number} time
   */
  eyes(time) {
    return this.#hasShade ? eyesOf(this.#client, this.figures, time) : undefined;
  }

  /**
   * @param {import("../../../../js/src/tickwire.js").TileMap | null} map
   * @param {readonly import("../../../../js/src/tickwire.js").Area[]} areas that have changed
   */
  #showMap(map, areas) {
    if (map === this.quilt?.map) for (const area of areas) this.quilt.spoil(area);
    else this.quilt = map ? new Quilt(map) : undefined;
  }

  /**
   * Gives each object that can be drawn a figure, and reports whether any figure has come or gone.
   * @param {ReadonlyMap<number, Entity>} entities
   */
  #cast(entities) {
    for (const { entity } of this.figures) {
      if (entities.get(entity.id) !== entity || !Figure.canDraw(entity)) this.#byEntity.delete(entity);
    }
    const stayed = this.#byEntity.size;
    for (const entity of entities.values()) {
      if (this.#byEntity.has(entity) || !Figure.canDraw(entity)) continue;
      const figure = new Figure(entity, this.#collider);
      figure.update(this.axis);
      this.#byEntity.set(entity, figure);
    }
    if (stayed === this.figures.length && stayed === this.#byEntity.size) return false;
    this.figures = [...this.#byEntity.values()];
    return true;
  }

  /** Prefers an avatar, then the player's entity itself, and then stays with the first object that the player has had. */
  #findOwn() {
    const { player } = this.#client;
    const owned = [...this.#byEntity.values()].filter(({ entity }) => entity.components.Owner?.player === player || entity.id === player);
    return owned.find(({ entity }) => entity.components.Agent) ?? owned.find(({ entity }) => entity.id === player) ?? owned[0];
  }
}
