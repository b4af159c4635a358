// Turns arrow keys and swipes into the game's command "turn".

import type { Client } from "tickwire";
import type { Commands, Game } from "./game";

type Direction = Commands["turn"]["direction"];

const KEYS: Record<string, Direction | undefined> = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const SWIPE_PIXELS = 20;

export function steer(client: Client<Game>) {
  const turn = (direction: Direction) => client.send("turn", { direction }).catch(console.warn);

  addEventListener("keydown", ({ key, repeat }) => {
    const direction = KEYS[key];
    if (direction && !repeat) turn(direction);
  });

  let start = { x: 0, y: 0 };
  addEventListener("pointerdown", (event) => (start = event));
  addEventListener("pointerup", (end) => {
    const x = end.x - start.x;
    const y = end.y - start.y;
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    if (Math.abs(x) > Math.abs(y)) turn(x > 0 ? "right" : "left");
    else turn(y > 0 ? "down" : "up");
  });
}
