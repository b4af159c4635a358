// What the routes under /inspector/api/ return. docs/inspector.md describes them.

export interface RoomInfo { name: string; players: number; maxPlayers: number; paused?: boolean }

export interface Player {
  id: number; name: string; identity: string; connected: boolean; behind: boolean;
  roundTripMs: number; lagMs: number; lateInputs: number; corrections: number; bytesSent: number; bytesReceived: number;
}

export interface Overview {
  tick: number; tickRate: number; entities: number; errors: number; switchedOff: string[]; version: string; run: string;
  stores: { name: string; entities: number }[];
  players: Player[];
}

export interface Field { name: string; type: string; values?: string[]; send: string; optional?: boolean }
export interface Declaration { name: string; from?: string; fields: Field[] }
export interface Rules { components: Declaration[]; commands: Declaration[] }

export type Value = null | boolean | number | string | Value[];
export interface Entity { id: number; store: string; asset: string | null; components: Record<string, Record<string, Value>> }
export interface Page { entities: Entity[]; next: number }

export interface Ticks { last: number; steps: string[]; microseconds: number[][] }

export interface Traffic {
  seconds: number;
  components: { name: string; sent: number }[];
  clients: { player: number; name: string; sent: number; received: number }[];
}

export interface Fault {
  rule: string; file: string; line: number; message: string; traceback: string;
  count: number; firstTick: number; lastTick: number;
}

export interface SentCommand {
  number: number; name: string; params: Record<string, unknown>; player: number; playerName: string;
  outcome: "waiting" | "done" | "refused" | "failed"; reason: string; tick: number;
}

/** The chosen room, as one refresh finds it. */
export interface Room {
  overview: Overview;
  rules: Rules;
  /** Reads one of the room's routes. It rejects once a newer refresh has begun. */
  get<T>(path: string): Promise<T>;
}

/** What a view may ask of the page. */
export interface Shell {
  refresh(): void;
  showFailure(error: unknown): void;
  post(path: string, body?: object): Promise<void>;
}

/** One tab. */
export interface View {
  update(room: Room): Promise<void> | void;
  /** Forgets what belongs to the room that was shown before. */
  reset?(): void;
  /** Forgets the ids of a room that has started again, since they may now mean other entities. */
  forgetIds?(): void;
}
