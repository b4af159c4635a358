// Steers a snake from Node, and ends once the snake has made a turn.

import { connect } from "tickwire";

const client = await connect({ server: process.argv[2], name: "Node" });
const mine = client.query("Snake", "Owner").find(({ components }) => components.Owner.player === client.player);
for (let hasTurned = false; !hasTurned; ) {
  const wasAlive = !mine.components.Dead; // A new life starts with any heading.
  const direction = ["up", "down"].includes(mine.components.Snake.heading) ? "left" : "up";
  await client.send("turn", { direction });
  await new Promise((resolve) => client.onChanged("Position", (entity) => entity === mine && resolve()));
  hasTurned = wasAlive && !mine.components.Dead && mine.components.Snake.heading === direction;
}
console.log(`${mine.components.Shape.label} has turned`);
client.close();
