// Joins a game of snake, and shows it with PixiJS.

import { Application } from "pixi.js";
import { connect } from "tickwire";
import { drawBoard } from "./board";
import { steer } from "./controls";
import type { Game } from "./game";

const server: string = import.meta.env.VITE_SERVER ?? "http://127.0.0.1:4433";

function showStatus(text: string) {
  document.getElementById("status")!.textContent = text;
}

async function play() {
  const app = new Application();
  await app.init({ resizeTo: window, background: "#0b0e14", antialias: true, resolution: devicePixelRatio, autoDensity: true });
  document.body.append(app.canvas);

  const client = await connect<Game>({ server, name: "Pixi" });
  addEventListener("pagehide", () => client.close());
  client.onStatus((status) => status === "reconnecting" && showStatus("Reconnecting…"));
  client.onClose((cause) => showStatus(cause.message));
  client.onTick(() => {
    const mine = client.query("Score", "Owner").find(({ components }) => components.Owner.player === client.player);
    if (!mine) return;
    const { Score, Snake, Dead } = mine.components;
    showStatus(`Score ${Score.current}, best ${Score.best}. ${Dead ? "Get ready…" : `Heading ${Snake?.heading}: steer the white snake with arrow keys or swipes.`}`);
  });

  steer(client);
  await drawBoard(app, client, server);
}

play().catch((cause: Error) => showStatus(cause.message));
