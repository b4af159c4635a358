// What a page hears of its client, and when. A stand-in plays the server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Writer } from "../src/bytes.js";
import { Frame, contentOf, frameOf } from "../src/frames.js";
import { openWebSocket } from "../src/websocket.js";
import { framesOf, joinStandIn } from "./standin.js";

const [KEYFRAME, ...BATCHES] = framesOf("movement");
const ANSWERED = 1;
const closeFrame = (code, room = "") => new Writer().byte(Frame.CLOSE).byte(code).text("").text(room).text("").finish();

/** Returns the list in which a client's changes of Position, ticks and close are noted. */
function listen(client) {
  const heard = [];
  client.onChanged("Position", () => heard.push("changed"));
  client.onTick(() => heard.push("tick"));
  client.onClose(({ code }) => heard.push(code));
  return heard;
}

test("of ticks that arrive together, each handler finds the entities as its tick has them, and onTick runs once", async (t) => {
  const { server, client } = await joinStandIn(t);
  const heard = [];
  client.onAdded("Position", (entity, added) => heard.push(client.entities.has(entity.id) && entity.components.Position === added));
  client.onChanged("Position", (entity, _, now) => heard.push(entity.components.Position === now));
  client.onTick((tick) => heard.push(tick));
  server.send(...BATCHES);
  assert.equal(heard.pop(), client.tick);
  assert.ok(heard.length > 3);
  assert.deepEqual(new Set(heard), new Set([true]));
});

test("after close() the entities stand still, and a command still gets its outcome", async (t) => {
  const { server, client } = await joinStandIn(t);
  const [heard, tick, outcome] = [listen(client), client.tick, client.send("turn")];
  client.close();
  server.send(...BATCHES, frameOf(Frame.BATCH, ANSWERED, 1), closeFrame(8));
  await outcome;
  assert.deepEqual([heard, client.tick, client.query("Position").length], [["closed"], tick, 0]);
});

test("onClose is the last handler to run, also if a handler closes the client", async (t) => {
  const { server, client } = await joinStandIn(t);
  client.onChanged("Position", () => client.close({ keepSeat: true }));
  const heard = listen(client);
  server.send(...BATCHES);
  assert.deepEqual(heard, ["changed", "tick", "closed"]);
});

test("a client that has rejoined has its new player by the time that onStatus says so", async (t) => {
  const { server, client } = await joinStandIn(t);
  const heard = [];
  client.onStatus((status) => heard.push(status, client.player));
  await server.welcome({ player: 7, token: "another", isResumed: false });
  assert.deepEqual(heard, ["reconnecting", 1, "rejoined", 7]);
});

test("a pause is told once, and ends with a tick or with the connection", async (t) => {
  const { server, client } = await joinStandIn(t);
  const [heard, paused] = [[], frameOf(Frame.KEEP_ALIVE, 1)];
  client.onPause((isPaused) => heard.push(isPaused));
  server.send(paused, paused);
  assert.deepEqual([heard, client.isPaused], [[true], true]);
  server.send(BATCHES[0], frameOf(Frame.KEEP_ALIVE), paused);
  await server.welcome();
  assert.deepEqual([heard, client.isPaused], [[true, false, true, false], false]);
});

test("later Hellos have the name of a rename that has succeeded", async (t) => {
  const { server, client } = await joinStandIn(t);
  const renames = [client.send("$rename", { name: "Bea" }), assert.rejects(client.send("$rename", { name: "Rude" }), { code: "refused" })];
  const [REFUSALS, PARTIAL] = [2, 16];
  server.send(new Writer().raw(frameOf(Frame.BATCH, ANSWERED | REFUSALS | PARTIAL, 2, 1, 2)).text("no").finish(), closeFrame(12, "cellar"));
  await Promise.all([...renames, server.pass()]);
  const hello = contentOf(server.received.findLast(([type]) => type === Frame.HELLO));
  assert.deepEqual([hello.varint(), hello.varint(), hello.text(), hello.text()].slice(2), ["cellar", "Bea"]);
});

test("damaged frames in quick succession end the client, and rare ones do not", async (t) => {
  const { server, client } = await joinStandIn(t);
  let now = 0;
  t.mock.method(performance, "now", () => now);
  t.mock.method(console, "error", () => {});
  const [closes, outcome] = [[], assert.rejects(client.send("turn"), { code: "unknown" })];
  client.onClose(({ code }) => closes.push(code));
  const damage = (gapMs) => {
    now += gapMs;
    server.send(KEYFRAME, frameOf(Frame.BATCH, 0, 255));
  };
  for (const gapMs of [11000, 11000, 11000, 11000, 11000, 100, 100, 100]) damage(gapMs);
  assert.deepEqual([closes, server.received.filter(([type]) => type === Frame.RESYNC).length], [[], 8]);
  damage(100);
  assert.deepEqual(closes, ["failed"]);
  await outcome;
});

test("parameters that cannot be encoded are not sent", async (t) => {
  const { client } = await joinStandIn(t);
  const loop = {};
  for (const params of [Object.assign(loop, { loop }), { big: 1n }]) await assert.rejects(client.send("turn", params), { code: "not-sent" });
});

test("Node's console shows an entity's fields", async (t) => {
  const { client } = await joinStandIn(t);
  assert.match(inspect(client.entities.get(client.player)), /connected: true/);
});

test("a socket does not keep Node running for a server that never answers its close", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const terminate = t.mock.fn();
  globalThis.WebSocket = function () {
    queueMicrotask(() => this.onopen());
    Object.assign(this, { readyState: 1, close() {}, terminate });
  };
  globalThis.WebSocket.OPEN = 1;
  (await openWebSocket(new URL("http://127.0.0.1"), {}, new AbortController().signal)).close();
  assert.equal(terminate.mock.callCount(), 0);
  t.mock.timers.tick(1000);
  assert.equal(terminate.mock.callCount(), 1);
});
