// Keeps one PixiJS object for each entity that has a Shape.

import { type Application, Assets, Container, Graphics } from "pixi.js";
import type { Client, Entity } from "tickwire";
import type { Components, Game } from "./game";

/** The pixels of a cell before the board is scaled. PixiJS draws curves by their size in these. */
const CELL = 16;
/** The cells that have to fit on the screen: the board, and a margin for the status line. */
const VIEW = 56;
const PICTURES = ["apple.svg", "melon.svg"];

export async function drawBoard(app: Application, client: Client<Game>, server: string) {
  await Assets.load(PICTURES.map((name) => ({ alias: name, src: new URL(`/images/${name}`, server).href })));
  const board = app.stage.addChild(new Container({ sortableChildren: true }));
  const figures = new Map<number, Graphics>();
  const isMine = ({ components }: Entity<Game>) => components.Owner?.player === client.player;

  client.onAdded("Shape", (entity, shape) => figures.set(entity.id, paint(board.addChild(new Graphics()), shape, isMine(entity))));
  client.onChanged("Shape", (entity, _old, shape) => paint(figures.get(entity.id)!, shape, isMine(entity)));
  client.onRemoved("Shape", ({ id }) => {
    figures.get(id)!.destroy();
    figures.delete(id);
  });

  app.ticker.add(() => {
    const { width, height } = app.screen;
    board.position.set(width / 2, height / 2);
    board.scale.set(Math.min(width, height) / VIEW / CELL);
    for (const { id, components: { Position, Shape } } of client.shown.values()) {
      // The game's y points up. A path's points are places on the board already.
      if (Position && Shape?.kind !== "path") figures.get(id)?.position.set(Position.x * CELL, -Position.y * CELL);
    }
  });
}

function paint(figure: Graphics, { kind, size, color, layer, image, points }: Components["Shape"], isMine: boolean) {
  const width = size * CELL;
  figure.clear().zIndex = layer;
  if (kind === "sprite") return figure.texture(Assets.get(image), "white", -width / 2, -width / 2, width, width);
  if (kind !== "path") return figure.rect(-width / 2, -width / 2, width, width).fill(color);
  if (points.length === 0) return figure;
  const pixels = points.map((value, i) => (i % 2 ? -value : value) * CELL);
  return figure.poly(pixels, false).stroke({ width, color: isMine ? "white" : color, cap: "round", join: "round" });
}
