import { expect } from "./bytes.js";
import { ALL } from "./decode/catalog.js";
import { CHUNK_SIDE, TileMap } from "./map.js";

/**
 * @typedef {import("./tickwire.js").Fields} Fields
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {[old: Fields | undefined, now: Fields | undefined]} Change
 */

/** The built-in components that make up a map, and the store of their entities. */
const PARTS = ["TileMap", "TileLayer", "TileSet", "TileChunk"];
const STORE = "tilemap";
/** The fields of those components that must be lists. */
const LISTS = { TileSet: ["images", "cutouts", "frames"], TileChunk: ["solid", "layers", "tiles"] };

/** @param {string} component which may have a prefix, if the game has its own of that name */
export function mayBeMapPart(component) {
  return PARTS.some((part) => component.endsWith(part));
}

/**
 * Refuses a catalog from whose components no map could be read.
 * @param {(builtin: string) => import("./decode/catalog.js").Field[] | undefined} fieldsOf
 */
export function checkMapParts(fieldsOf) {
  for (const [part, names] of Object.entries(LISTS)) {
    const lists = fieldsOf(part)?.filter(({ name, isList, audience }) => isList && audience === ALL && names.includes(name));
    expect(!lists || lists.length === names.length, "the map's components are not the built-in ones");
  }
}

/** Keeps a client's map in step with the components that make it up, and tells of its changes. */
export class MapReader {
  /** @type {TileMap | null} */
  map = null;

  /** @type {Map<Entity, Fields>[]} for each of PARTS, the components as of the last tick */
  #parts = PARTS.map(() => new Map());
  /** @type {Set<Entity>} the entities that have changed in this tick */
  #changed = new Set();
  #handlers;

  /** @param {import("./handlers.js").Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /**
   * Notes that an entity has gained, changed or lost a component.
   * @param {Entity} entity
   */
  note(entity) {
    if (entity.store === STORE) this.#changed.add(entity);
  }

  /** @param {(builtin: string) => string} nameOf gives the name that a built-in component has in this game */
  endTick(nameOf) {
    if (this.#changed.size === 0) return;
    const [maps, layers, tilesets, chunks] = PARTS.map((builtin, part) => this.#takeChanges(nameOf(builtin), this.#parts[part]));
    this.#changed.clear();
    if (maps.length + layers.length + tilesets.length > 0) this.#replaceMap();
    else if (this.map && chunks.length > 0) this.#replaceChunks(this.map, chunks);
  }

  /**
   * @param {string} component
   * @param {Map<Entity, Fields>} known which it brings up to date
   * @returns {Change[]}
   */
  #takeChanges(component, known) {
    return [...this.#changed].filter((entity) => known.get(entity) !== entity.components[component]).map((entity) => {
      const [old, now] = [known.get(entity), entity.components[component]];
      if (now) known.set(entity, now);
      else known.delete(entity);
      return [old, now];
    });
  }

  #replaceMap() {
    const [[fields], layers, tilesets, chunks] = this.#parts.map((known) => [...known.values()]);
    this.map = fields ? new TileMap(fields, layers, tilesets) : null;
    for (const chunk of chunks) this.map?.chunks.put(chunk, true);
    this.#handlers.queue("map", this.map, fields ? [{ x: 0, y: 0, width: fields.width, height: fields.height }] : []);
  }

  /**
   * @param {TileMap} map
   * @param {Change[]} changes
   */
  #replaceChunks(map, changes) {
    // A chunk may come in the place of one that goes, and either may be listed first.
    for (const [old] of changes) if (old) map.chunks.put(old, false);
    for (const [, now] of changes) if (now) map.chunks.put(now, true);
    const areas = changes.map(([old, now]) => {
      const chunk = /** @type {Fields} */ (now ?? old);
      const [x, y] = [chunk.x * CHUNK_SIDE, chunk.y * CHUNK_SIDE];
      return { x, y, width: Math.min(CHUNK_SIDE, map.width - x), height: Math.min(CHUNK_SIDE, map.height - y) };
    });
    this.#handlers.queue("map", map, areas);
  }
}
