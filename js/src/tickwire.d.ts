/**
 * Joins a room. The promise settles once `entities` holds what the player sees, or with a TickwireError.
 * Give it the type Game that `tickwire types` writes, as in `connect<Game>()`, to have names and fields checked.
 */
export function connect<G extends GameTypes = AnyGame>(options?: ConnectOptions): Promise<Client<G>>;

/** A game's components with their fields, and its commands with their parameters. */
export interface GameTypes {
  components: object;
  commands: object;
}

/** Allows every name and field. */
export interface AnyGame {
  components: Record<string, Fields>;
  commands: Record<string, Record<string, Value>>;
}

export type ComponentName<G extends GameTypes> = keyof G["components"] & string;
export type CommandName<G extends GameTypes> = keyof G["commands"] & string;
export type FieldsOf<G extends GameTypes, C extends ComponentName<G>> = NonNullable<G["components"][C]>;

/** The parameters may be left out if the command needs none. */
type Params<P> = {} extends P ? [params?: P] : [params: P];

export interface ConnectOptions {
  /** The server's link, such as "https://play.example.com:4433". Default: where tickwire.js came from. */
  server?: string | URL;
  /** Default "main". "*" is any open room with a free seat, and "*KIND" is one of that kind. */
  room?: string;
  name?: string;
  /** A sign-in token. Without one the player is a guest, whose profile hangs on a secret in this browser. */
  token?: string;
  /** For the game's OnJoin. */
  options?: Value;
  /** Default: WebTransport where that works, and WebSocket elsewhere. */
  transport?: Transport;
  /** Makes this browser tab the same player again after a reload, for as long as the server keeps its seat. */
  keepSeat?: boolean;
}

export type Transport = "webtransport" | "websocket";

/** What fields, parameters and notifications hold. An entity is its id. */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

/**
 * A component's fields. A change replaces the object, so one that is kept shows an earlier tick.
 * A field that the player is not sent is undefined. A reference is an id or null, and `entities`
 * has its target only while the player sees that.
 */
export type Fields = Readonly<Record<string, any>>;

/** An object that the player sees. It stays the same object for as long as it is in view. It has the components C for certain. */
export interface Entity<G extends GameTypes = AnyGame, C extends ComponentName<G> = never> {
  readonly id: number;
  readonly store: string;
  readonly asset: string | null;
  /** By name, such as `components.Position.x`. */
  readonly components: Readonly<G["components"] & (string extends keyof G["components"] ? unknown : { [Name in C]: FieldsOf<G, Name> })>;
}

/**
 * "reconnecting": the connection is lost; entities stand still, and commands wait.
 * "resumed": the client is back as the same player.
 * "rejoined": the client is back, but as a new player.
 * "moving": the player has left for another room; until `onMove`, entities stand still and commands fail as "not-sent".
 */
export type Status = "reconnecting" | "resumed" | "rejoined" | "moving";

/** The client is in another room, or has entered its old room anew. */
export interface Move {
  readonly from: string;
  readonly to: string;
  /** Null if the player is where the game has sent it. Otherwise why it is not; `to` is then the old room or "main". */
  readonly turnedAway: string | null;
}

/** The room has gone back to a save, as after a crash. */
export interface Rollback {
  /** The last tick that still stands. It is 0 if the room has started anew. */
  readonly tick: number;
  /** The commands that had succeeded and whose effects are gone, in order. */
  readonly undone: ReadonlyArray<{ readonly command: string; readonly params: Record<string, Value> }>;
  /** Earlier commands may be undone too. A client remembers its last 4,000 commands, or 1 MiB of them. */
  readonly incomplete: boolean;
}

/**
 * The room's map. Tile (0, 0) covers 0 to 1 on both axes of the game's plane, and y is up. Any place in a tile will do
 * for x and y. Tiles outside the map, and those that the player has not been sent, are empty and not solid.
 */
export interface TileMap {
  /** In tiles. */
  readonly width: number;
  readonly height: number;
  /** The pixels of a tile of the grid. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** The order in which a layer's tiles are drawn, as seen on the screen. */
  readonly renderOrder: "right-down" | "right-up" | "left-down" | "left-up";
  /** "#rrggbbaa", or empty. */
  readonly background: string;
  /** The lowest first. */
  readonly layers: readonly Layer[];
  /** In ascending order of `first`. */
  readonly tilesets: readonly Tileset[];

  isSolid(x: number, y: number): boolean;
  /** The number of the tile in a layer, given by name or number, or else of the highest visible tile there. 0 is no tile. */
  getTile(x: number, y: number, layer?: string | number): number;
}

export interface Layer {
  /** From 1 for the lowest. */
  readonly number: number;
  readonly name: string;
  readonly visible: boolean;
  readonly opacity: number;
  /** "#rrggbbaa", which multiplies the tiles' colours, or empty. */
  readonly tint: string;
  /** How far the layer is drawn from its place, in tiles. */
  readonly offsetX: number;
  readonly offsetY: number;

  /**
   * 0, or a tile's number in the low 28 bits with Tiled's flips: bit 29 swaps the picture's axes, and then
   * bit 31 mirrors it from left to right, and bit 30 from top to bottom.
   */
  cellAt(x: number, y: number): number;
}

/**
 * One picture that is cut into a grid of tiles, or a collection of pictures. A tile's number is `first` plus its id.
 * Sizes are in pixels, from a picture's top left. A tile is drawn from the lower left corner of its place on the map.
 */
export interface Tileset {
  readonly first: number;
  /** Ids are below this. */
  readonly count: number;
  /** The server has it at /images/NAME. It is empty in a collection. */
  readonly image: string;
  /** "#rrggbb", the colour that is not drawn, or empty. */
  readonly transparent: string;
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly columns: number;
  readonly margin: number;
  readonly spacing: number;
  /** How far to the right and down each tile is drawn from its place. */
  readonly offsetX: number;
  readonly offsetY: number;
  /** Tiles are scaled to the map's grid, and with `keepAspect` keep their proportions. */
  readonly fitGrid: boolean;
  readonly keepAspect: boolean;
  /** In a collection, each tile's part of its own picture, by id. */
  readonly cutouts: ReadonlyMap<number, Area & { readonly image: string }>;
  /** The frames of each animated tile, by id. */
  readonly animations: ReadonlyMap<number, ReadonlyArray<{ readonly id: number; readonly milliseconds: number }>>;
}

/** A rectangle, from its least x and y. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The fields of the built-in component AgentInput. */
export interface Input {
  /** From -1 to 1. */
  moveX?: number;
  moveY?: number;
  /** In degrees. */
  pitch?: number;
  yaw?: number;
  /** A bit for each button that is down. A button that goes down counts as pressed. */
  buttons?: number;
  /** A bit for each further button that is pressed, for one tick. */
  pressed?: number;
}

export interface Stats {
  /** In milliseconds, or 0 until it is known. */
  readonly roundTrip: number;
  /** How often input has reached the server after the tick that it was for. */
  readonly lateInputs: number;
  /** How often the server's state has differed from the predicted one. */
  readonly corrections: number;
}

/** Stops a handler. */
export type Unsubscribe = () => void;

/** One player, in one room at a time. Handlers run once all of a tick's changes are in `entities`. */
export interface Client<G extends GameTypes = AnyGame> {
  readonly entities: ReadonlyMap<number, Entity<G>>;
  /**
   * The objects as they should be drawn now: read this in each frame. The player's own are predicted, if the game has
   * a predicted.lua, and the others move smoothly from tick to tick, a little late. They are other objects than those
   * of `entities`, with the same ids. A predicted spawn has an id of its own, which it keeps once it is confirmed.
   */
  readonly shown: ReadonlyMap<number, Entity<G>>;
  /** The tick, with a fraction, at which `shown` has other players' objects. */
  readonly shownTick: number;
  /** Whether `shown` has the player's own objects predicted. That begins once a game's predicted rules have been loaded. */
  readonly isPredicted: boolean;
  readonly stats: Stats;
  /** The id of the entity that stands for this player. */
  readonly player: number;
  /** The room's name and kind. These, `player` and `tickRate` change with a move. */
  readonly room: string;
  readonly kind: string;
  /** The server's tick that `entities` shows. */
  readonly tick: number;
  readonly tickRate: number;
  /** Whether the operator has paused the room. Commands wait meanwhile. */
  readonly isPaused: boolean;
  /** What the latest connection runs over. */
  readonly transport: Transport;
  /** Another object takes its place when the room gets another map, or the map other layers or tilesets. */
  readonly map: TileMap | null;

  /** What a built-in component is called here: "BuiltinCollider" for "Collider", if the game has its own of that name. */
  builtinName(builtin: string): ComponentName<G>;
  /** The id that an object of `shown` has in `entities` and in commands, or null if it is not there. */
  confirmedId(id: number): number | null;
  /** Lists the entities that have all of these components. */
  query<C extends ComponentName<G> = never>(...components: C[]): Entity<G, C>[];

  /** Hears of each entity that gains the component or comes into view with it, and at once of those that have it. */
  onAdded<C extends ComponentName<G>>(component: C, handler: (entity: Entity<G, C>, added: FieldsOf<G, C>) => void): Unsubscribe;
  onChanged<C extends ComponentName<G>>(component: C, handler: (entity: Entity<G, C>, old: FieldsOf<G, C>, now: FieldsOf<G, C>) => void): Unsubscribe;
  /** Hears of each entity that loses the component, despawns or leaves the view. */
  onRemoved<C extends ComponentName<G>>(component: C, handler: (entity: Entity<G>, old: FieldsOf<G, C>) => void): Unsubscribe;
  /** Hears where tiles have changed, come into view or left it. For a new `map` that is its whole area. */
  onMapChanged(handler: (map: TileMap | null, areas: readonly Area[]) => void): Unsubscribe;
  /** Hears the game's notifications of this name. `about` is the id of the entity that one is about. */
  onNotification(name: string, handler: (data: any, about: number | null) => void): Unsubscribe;
  /** Runs after the handlers of changes. Ticks that arrive together count as one. */
  onTick(handler: (tick: number) => void): Unsubscribe;
  onStatus(handler: (status: Status) => void): Unsubscribe;
  /** Hears when `isPaused` changes. */
  onPause(handler: (isPaused: boolean) => void): Unsubscribe;
  /** Follows "resumed" or "rejoined" if the room has lost some of its past. */
  onRollback(handler: (rollback: Rollback) => void): Unsubscribe;
  /** Follows "moving". The handlers of changes have heard that all of the old room is removed, and the new room added. */
  onMove(handler: (move: Move) => void): Unsubscribe;
  /** Hears why the client has ended for good. After `close` the code is "closed". */
  onClose(handler: (cause: TickwireError) => void): Unsubscribe;

  /**
   * Sends a command. Commands run in order and exactly once, even across a reconnect.
   * The promise settles when `entities` shows the effect, or with a TickwireError.
   * A crash of the server may undo the command later; see `onRollback`.
   */
  send<C extends CommandName<G>>(command: C, ...params: Params<G["commands"][C]>): Promise<void>;
  /**
   * Sets the AgentInput of the player's agents. A field that is left out keeps its value.
   * An unknown field or a wrong value throws a TypeError or a RangeError, and changes nothing.
   */
  setInput(fields: Input): void;
  /** Leaves the room. With `keepSeat` it only drops the connection, and the server waits for the player's return. */
  close(options?: { keepSeat?: boolean }): void;
}

/**
 * Of a command: "refused" by the game, "not-sent", or of "unknown" outcome.
 * Of a connection: the server's word on why it has ended, or "closed" by the page.
 * "failed" is anything else, such as a server that cannot be reached.
 */
export type ErrorCode =
  | "refused" | "not-sent" | "unknown" | "closed" | "failed"
  | "version" | "sign-in" | "full" | "busy" | "malformed" | "stuck" | "replaced" | "left" | "shutdown" | "suspended";

/** The message is for people, and may be the game's own text. */
export class TickwireError extends Error {
  constructor(code: ErrorCode, message: string);
  readonly code: ErrorCode;
}
