/** Joins a room. The promise settles once `entities` holds what the player sees, or with a TickwireError. */
export function connect(options?: ConnectOptions): Promise<Client>;

export interface ConnectOptions {
  /** The server's link, such as "https://play.example.com:4433". Default: where tickwire.js came from. */
  server?: string | URL;
  /** Default "main". "*" is any open room with a free seat. */
  room?: string;
  name?: string;
  /** A sign-in token. Without one the player is a guest. */
  token?: string;
  /** For the game's OnJoin. */
  options?: Value;
  /** Default: WebTransport where that works, and WebSocket elsewhere. */
  transport?: Transport;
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

/** An object that the player sees. It stays the same object for as long as it is in view. */
export interface Entity {
  readonly id: number;
  readonly store: string;
  readonly asset: string | null;
  /** By name, such as `components.Position.x`. */
  readonly components: Readonly<Record<string, Fields>>;
}

/**
 * "reconnecting": the connection is lost; entities stand still, and commands wait.
 * "resumed": the client is back as the same player.
 * "rejoined": the client is back, but as a new player.
 */
export type Status = "reconnecting" | "resumed" | "rejoined";

/** The room has gone back to a save, as after a crash. */
export interface Rollback {
  /** The last tick that still stands. It is 0 if the room has started anew. */
  readonly tick: number;
  /** The commands that had succeeded and whose effects are gone, in order. */
  readonly undone: ReadonlyArray<{ readonly command: string; readonly params: Record<string, Value> }>;
  /** Earlier commands may be undone too. A client remembers its last 4,000 commands, or 1 MiB of them. */
  readonly incomplete: boolean;
}

/** Stops a handler. */
export type Unsubscribe = () => void;

/** One player in one room. Handlers run once all of a tick's changes are in `entities`. */
export interface Client {
  readonly entities: ReadonlyMap<number, Entity>;
  /** The id of the entity that stands for this player. */
  readonly player: number;
  readonly room: string;
  /** The server's tick that `entities` shows. */
  readonly tick: number;
  readonly tickRate: number;
  /** What the latest connection runs over. */
  readonly transport: Transport;

  /** Lists the entities that have all of these components. */
  query(...components: string[]): Entity[];

  /** Hears of each entity that gains the component or comes into view with it, and at once of those that have it. */
  onAdded(component: string, handler: (entity: Entity, added: Fields) => void): Unsubscribe;
  onChanged(component: string, handler: (entity: Entity, old: Fields, now: Fields) => void): Unsubscribe;
  /** Hears of each entity that loses the component, despawns or leaves the view. */
  onRemoved(component: string, handler: (entity: Entity, old: Fields) => void): Unsubscribe;
  /** Hears the game's notifications of this name. `about` is the id of the entity that one is about. */
  onNotification(name: string, handler: (data: any, about: number | null) => void): Unsubscribe;
  /** Runs after the handlers of changes. Ticks that arrive together count as one. */
  onTick(handler: (tick: number) => void): Unsubscribe;
  onStatus(handler: (status: Status) => void): Unsubscribe;
  /** Follows "resumed" or "rejoined" if the room has lost some of its past. */
  onRollback(handler: (rollback: Rollback) => void): Unsubscribe;
  /** Hears why the client has ended for good. After `close` the code is "closed". */
  onClose(handler: (cause: TickwireError) => void): Unsubscribe;

  /**
   * Sends a command. Commands run in order and exactly once, even across a reconnect.
   * The promise settles when `entities` shows the effect, or with a TickwireError.
   * A crash of the server may undo the command later; see `onRollback`.
   */
  send(command: string, params?: Record<string, Value>): Promise<void>;
  /** Leaves the room. */
  close(): void;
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
