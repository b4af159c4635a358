// The client against real servers. TestTheJavaScriptClient in integration/clustertest runs this file.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Connection } from "../src/connection.js";
import { Frame, contentOf } from "../src/frames.js";
import { Replica } from "../src/replica.js";
import { countOf, lineTo, play, serve, until } from "./servers.js";

const closing = (client) => new Promise((resolve) => client.onClose(resolve));

function dataFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

describe("a session", { concurrency: true, timeout: 120000 }, () => {
  test("carries commands, notifications and input, and answers what came before the Goodbye", async (t) => {
    const server = await serve(t);
    await assert.rejects(play(t, server, { name: "Nobody" }), { code: "refused", message: /nobody may enter/ });
    const client = await play(t, server);
    assert.deepEqual([client.room, client.kind, client.tickRate, client.transport], ["main", "main", 30, "websocket"]);
    const heard = [];
    client.onChanged("Tally", (_, old, now) => heard.push([old.count, now.count]));
    client.onNotification("counted", (data, about) => heard.push([data.n, client.entities.get(about).components.Tally.count]));
    await client.send("count", { n: 1 });
    assert.deepEqual(heard, [[0, 1], [1, 1]]);
    await assert.rejects(client.send("count", { n: 1 }), { code: "refused", message: "out of turn" });
    await assert.rejects(client.send("count", { n: "x".repeat(1e6) }), { code: "refused", message: /limit is 16384/ });
    await assert.rejects(client.send("count", [2]), { code: "not-sent" });

    client.setInput({ moveX: 1, buttons: 1 << 31 });
    await until(client, () => client.query("AgentInput")[0].components.AgentInput.moveX === 1 && client.stats.roundTrip > 0);
    assert.equal(client.shown.get(client.player).components.Player.name, "Ann");

    const last = client.send("count", { n: 2 });
    client.close();
    await assert.rejects(client.send("count", { n: 3 }), { code: "not-sent" });
    assert.equal((await Promise.all([closing(client), last]))[0].code, "closed");
    assert.deepEqual(client.heard, []);
  });

  test("runs each command once, however the line is cut", async (t) => {
    const server = await serve(t);
    const line = await lineTo(t, server);
    const [client, witness] = [await play(t, line), await play(t, server)];
    const { player } = client;
    let n = 0;
    const count = () => Promise.all([1, 2, 3].map(() => client.send("count", { n: ++n })));

    line.isDeaf = true; // These run, but their outcomes are lost.
    const lost = Promise.all([count(), assert.rejects(client.send("count", { n: 0 }), { code: "refused" })]);
    await until(witness, () => countOf(witness) === 3);
    line.cut();
    await Promise.all([lost, count()]); // These go into the dead connection.
    line.cut();
    await new Promise((resolve) => client.onStatus(resolve));
    client.setInput({ moveY: -1 });
    await count(); // These wait for the next connection.
    await until(client, () => client.query("AgentInput").some(({ components }) => components.AgentInput.moveY === -1));
    assert.deepEqual([countOf(client), client.player], [9, player]);
    assert.deepEqual(client.heard, ["reconnecting", "resumed", "reconnecting", "resumed"]);
  });

  test("outlasts a restart, and says what a crash has undone", async (t) => {
    const data = ["--data", dataFolder()];
    let server = await serve(t, ...data);
    const client = await play(t, server);
    const { player } = client;
    await client.send("count", { n: 1 });
    await server.stop("SIGTERM");
    server = await serve(t, ...data, "--listen", server.host);
    await client.send("count", { n: 2 });
    assert.deepEqual(client.heard.splice(0), ["reconnecting", "resumed"]);

    await server.stop("SIGKILL");
    server = await serve(t, ...data, "--listen", server.host);
    await until(client, () => client.heard.length >= 3);
    const [, status, { undone, incomplete }] = client.heard.splice(0);
    const kept = countOf(client); // A save may have come between the command and the crash.
    assert.deepEqual([status, client.player, incomplete], ["resumed", player, false]);
    assert.equal(JSON.stringify(undone), kept === 2 ? "[]" : '[{"command":"count","params":{"n":2}}]');
    await client.send("count", { n: kept + 1 });

    await server.stop("SIGKILL");
    await serve(t, "--listen", server.host);
    await until(client, () => client.heard.length >= 3);
    assert.deepEqual([client.heard[1], client.heard[2].tick, client.heard[2].undone.map(({ params }) => params.n)], ["rejoined", 0, [1, 2, 3].slice(0, kept + 1)]);
    await client.send("count", { n: 1 });
  });

  test("follows a move, also one whose Close is lost, and comes back when it is turned away", async (t) => {
    const server = await serve(t);
    const line = await lineTo(t, server);
    const [client, witness] = [await play(t, line), await play(t, server)];
    const [[counter], removed] = [client.query("Tally"), []];
    client.onRemoved("Tally", (entity) => removed.push(entity));
    const whileMoving = new Promise((resolve) => client.onStatus(() => resolve(client.send("count", { n: 1 }).catch(({ code }) => code))));
    client.setInput({ moveX: 1 });
    await client.send("descend");
    await until(client, () => client.kind === "cellar");
    const cellar = client.room;
    assert.deepEqual(client.heard.splice(0), ["moving", { from: "main", to: cellar, turnedAway: null }]);
    assert.deepEqual([await whileMoving, client.tickRate, client.query("Barrel").length], ["not-sent", 20, 1]);
    assert.ok(removed[0] === counter && client.query("Tally")[0] !== counter);

    line.isDeaf = true;
    await until(witness, () => witness.query("Player").length === 1);
    const unanswered = assert.rejects(client.send("go", { room: "main" }), { code: "unknown" });
    await witness.send("go", { room: cellar });
    await until(witness, () => witness.heard.length === 2);
    assert.deepEqual([witness.room, typeof witness.heard[1].turnedAway], ["main", "string"]);
    line.cut();
    await Promise.all([unanswered, until(client, () => client.room === "main")]);
    assert.deepEqual(client.heard, ["reconnecting", "moving", { from: cellar, to: "main", turnedAway: null }]);
  });

  test("follows a cluster's redirect, and finds the room again when its node stops", { skip: !process.env.NATS }, async (t) => {
    const cluster = ["--nats", process.env.NATS, "--cluster", `js${process.pid}`];
    const first = await serve(t, ...cluster);
    const witness = await play(t, first);
    const client = await play(t, await serve(t, ...cluster));
    await client.send("count", { n: 1 });
    await until(witness, () => countOf(witness) === 1);
    await first.stop("SIGTERM");
    await client.send("count", { n: 2 });
    assert.deepEqual(client.heard, ["reconnecting", "resumed"]);
  });
});

test("a game that rewinds hears which tick the player has drawn", async (t) => {
  const client = await play(t, await serve(t));
  const { mock } = t.mock.method(Connection.prototype, "send");
  const drawn = client.shownTick;
  await client.send("count", { n: 1 });
  const stamps = mock.calls.map((call) => call.arguments[0]).filter(([type]) => type === Frame.STAMP).map(contentOf);
  const [command, lone] = stamps.map((stamp) => [stamp.varint(), stamp.varint() / 256, stamp.rest()[0]]);
  assert.deepEqual([command, lone], [[0, drawn, Frame.COMMAND], [0, drawn, undefined]]);
});

test("a wrong checksum brings a keyframe, and an outcome waits until that is shown", async (t) => {
  const client = await play(t, await serve(t));
  const { apply } = Replica.prototype;
  const logged = t.mock.method(console, "error", () => {});
  t.mock.method(Replica.prototype, "apply", function (tick, sections) { apply.call(this, tick, sections, 1, false); }, { times: 1 });
  await client.send("count", { n: 1 });
  assert.deepEqual([countOf(client), client.heard], [1, []]);
  assert.match(logged.mock.calls[0].arguments[0], /checksum differs/);
});

test("a tab keeps its seat over a reload, and a duplicated tab is another player", async (t) => {
  const storage = (items) => ({ items, getItem: (key) => items.get(key) ?? null, setItem: items.set.bind(items), removeItem: items.delete.bind(items) });
  const tab = storage(new Map());
  Object.assign(globalThis, { sessionStorage: tab, localStorage: storage(new Map()), isSecureContext: false, addEventListener() {} });
  const server = await serve(t);
  const before = await play(t, server, { keepSeat: true, room: "*" });
  await before.send("count", { n: 1 });

  globalThis.sessionStorage = storage(new Map(tab.items));
  assert.notEqual((await play(t, server, { keepSeat: true })).player, before.player);

  globalThis.sessionStorage = tab;
  before.close({ keepSeat: true });
  const after = await play(t, server, { keepSeat: true });
  await after.send("count", { n: 2 });
  assert.deepEqual([after.player, countOf(after)], [before.player, 2]);

  after.close({ keepSeat: true });
  const elsewhere = await play(t, server, { keepSeat: true, room: "other" });
  assert.equal(elsewhere.room, "other");
  elsewhere.close();
  assert.deepEqual([...tab.items.keys()].filter((key) => key.endsWith("seat")), []);
});
