// tsc fails if a line that is marked as an error is none.

import { type Client, type Entity, type Fields, connect } from "tickwire";
import type { Game } from "./game";

export async function typed() {
  const client = await connect<Game>();
  const [snake] = client.query("Snake", "Score");
  const best: number = snake.components.Score.best;
  const heading: "up" | "down" | "left" | "right" = snake.components.Snake.heading;
  client.onChanged("Score", (entity, old, now) => entity.components.Score.best + old.best + now.best + best);
  await client.send("turn", { direction: heading });

  // @ts-expect-error a misspelt command
  await client.send("trun", { direction: "up" });
  // @ts-expect-error a misspelt parameter
  await client.send("turn", { direction: "up", sped: 1 });
  // @ts-expect-error a misspelt choice
  await client.send("turn", { direction: "upp" });
  // @ts-expect-error missing parameters
  await client.send("turn");
  // @ts-expect-error a command that only the game may send
  await client.send("respawn", { snake: 1 });
  // @ts-expect-error a misspelt component
  client.query("Snake", "Scor");
  // @ts-expect-error a misspelt component
  client.onAdded("Postion", () => {});
  // @ts-expect-error a misspelt component
  client.shown.get(1)?.components.Postion;
  // @ts-expect-error a misspelt field
  client.onRemoved("Score", (_entity, old) => old.bset);
  // @ts-expect-error a misspelt field
  snake.components.Score.bset;
  // @ts-expect-error a field that is never sent
  snake.components.Snake.growth;
  // @ts-expect-error a field that only the owner gets
  snake.components.Snake.turns.length;
  // @ts-expect-error a component that the query does not ask for
  snake.components.Position.x;
  // @ts-expect-error a write to the replica
  snake.components.Score.best = 1;
}

export async function untyped(name: string, names: string[]) {
  const client: Client = await connect();
  const found: Entity[] = [...client.query(), ...client.query(...names), ...client.query("Any", "Other")];
  const x: number = found[0].components.Anything.x + client.query("Any")[0].components.Other.y;
  client.onAdded(name, (entity: Entity, fields: Fields) => entity.components[name].x + fields.y);
  client.onChanged(client.builtinName("Collider"), (_entity, old, now) => old.size - now.size);
  await client.send(name);
  await client.send("any", { x, list: [1, "two", null] });
}
