// Written by tickwire types. Do not edit.

/** The type argument of connect, Client and Entity. */
export type Game = { components: Partial<Components>; commands: Commands };

/** The fields of each component, as a player gets them. A field is optional if a player may be without it. */
export type Components = {
  Agent: {
    readonly name: string;
  };
  AgentInput: {
    readonly moveX?: number;
    readonly moveY?: number;
    readonly pitch?: number;
    readonly yaw?: number;
    readonly buttons?: number;
    readonly pressed?: number;
  };
  Aim: {
    readonly active?: boolean;
    readonly x?: number;
    readonly y?: number;
    readonly z?: number;
    readonly target?: number | null;
  };
  Bot: {};
  Collider: {
    readonly shape: "circle" | "box";
    readonly width: number;
    readonly height: number;
    readonly response: "slide" | "bounce" | "pass" | "push";
    readonly group: number;
    readonly hits: number;
  };
  Dead: {};
  Food: {
    readonly value: number;
  };
  Health: {
    readonly current: number;
    readonly max: number;
  };
  Leaderboard: {
    readonly board: string;
    readonly size: number;
    readonly names: readonly string[];
    readonly scores: readonly number[];
    readonly rank?: number;
  };
  NetComponent: {
    readonly to: "all" | "owner" | "team";
    readonly always: boolean;
  };
  Owner: {
    readonly player: number | null;
  };
  Parent: {
    readonly entity: number | null;
  };
  Player: {
    readonly name: string;
    readonly connected: boolean;
  };
  Position: {
    readonly x: number;
    readonly y: number;
    readonly z: number;
  };
  Score: {
    readonly current: number;
    readonly best: number;
  };
  Seek: {
    readonly target?: number | null;
    readonly x?: number;
    readonly y?: number;
    readonly z?: number;
    readonly speed?: number;
  };
  Shape: {
    readonly kind: "circle" | "box" | "sprite" | "path";
    readonly size: number;
    readonly color: string;
    readonly rotation: number;
    readonly layer: number;
    readonly label: string;
    readonly image: string;
    readonly points: readonly number[];
    readonly smooth: number;
  };
  Sight: {
    readonly radius: number;
  };
  Snake: {
    readonly heading: "up" | "down" | "left" | "right";
    readonly turns?: readonly ("up" | "down" | "left" | "right")[];
  };
  Team: {
    readonly id: number;
  };
  TileChunk: {
    readonly x: number;
    readonly y: number;
    readonly solid: readonly number[];
    readonly layers: readonly number[];
    readonly tiles: readonly number[];
  };
  TileLayer: {
    readonly number: number;
    readonly name: string;
    readonly hidden: boolean;
    readonly opacity: number;
    readonly tint: string;
    readonly offsetX: number;
    readonly offsetY: number;
  };
  TileMap: {
    readonly width: number;
    readonly height: number;
    readonly tileWidth: number;
    readonly tileHeight: number;
    readonly renderOrder: string;
    readonly background: string;
  };
  TileObject: {};
  TileSet: {
    readonly first: number;
    readonly count: number;
    readonly image: string;
    readonly transparent: string;
    readonly tileWidth: number;
    readonly tileHeight: number;
    readonly columns: number;
    readonly margin: number;
    readonly spacing: number;
    readonly offsetX: number;
    readonly offsetY: number;
    readonly fitGrid: boolean;
    readonly keepAspect: boolean;
    readonly images: readonly string[];
    readonly cutouts: readonly number[];
    readonly frames: readonly number[];
  };
  Touching: {
    readonly entities: readonly (number | null)[];
    readonly left: boolean;
    readonly right: boolean;
    readonly below: boolean;
    readonly above: boolean;
  };
  Velocity: {
    readonly x: number;
    readonly y: number;
    readonly z: number;
  };
  Wall: {};
};

/** The parameters of each command that a player may send. */
export type Commands = {
  "$rename": {
    name: string;
  };
  turn: {
    direction: "up" | "down" | "left" | "right";
  };
};
