// A client whose wasm fails, comes late or stops. A stand-in plays the server, and another the wasm.

import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { Frame, frameOf } from "../src/frames.js";
import { framesOf, joinStandIn } from "./standin.js";

const [KEYFRAME, ...BATCHES] = framesOf("movement");
const RULES = frameOf(Frame.RULES, 0);
const NO_CHANGES = Uint8Array.of(1);

// Node cannot import /wasm_exec.js from a server, so that becomes an empty module.
register(`data:text/javascript,${encodeURIComponent(
  'export const resolve = (name, context, next) => next(name.startsWith("http:") ? "data:text/javascript," : name, context);',
)}`);
globalThis.location = {};

/** Stands in for the wasm, which comes once `arrive` is called. It notes the names of the calls on its game. */
function fakeWasm(t) {
  const wasm = { calls: [], nextTick: 0, hasStopped: false };
  const EMPTY_PROGRAM = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
  const response = new Promise((resolve) => (wasm.arrive = () => resolve(new Response(EMPTY_PROGRAM, { headers: { "content-type": "application/wasm" } }))));
  t.mock.method(globalThis, "fetch", () => response);
  const newGame = (page) => new Proxy({}, {
    get: (_, name) => () => {
      if (wasm.hasStopped) throw new Error("Go program has already exited");
      wasm.calls.push(name);
      if (name === "frame") [page.predicting, page.started].forEach((tell) => tell());
      return { nextTick: wasm.nextTick, show: NO_CHANGES }[name];
    },
  });
  globalThis.Go = class {
    run() {
      globalThis.tickwireStarted(newGame);
      return new Promise((exit) => t.after(exit));
    }
  };
  return wasm;
}

test("a game whose wasm cannot be had plays unpredicted", async (t) => {
  t.mock.method(globalThis, "fetch", async () => new Response("there is no compiler", { status: 503 }));
  t.mock.method(console, "warn", () => {});
  const { server, client } = await joinStandIn(t, RULES);
  await assert.rejects(client.sidecar.ready, /no compiler/);
  server.send(...BATCHES.slice(0, 2));
  assert.deepEqual([client.isPredicted, client.query("Position").length, client.shown.size], [false, 1, client.entities.size]);
});

test("a download of the wasm that breaks off is tried again", async (t) => {
  const wasm = fakeWasm(t);
  fetch.mock.mockImplementationOnce(() => Promise.reject(new TypeError("Failed to fetch")));
  const { server, client } = await joinStandIn(t, RULES);
  wasm.arrive();
  await server.pass(500);
  await client.sidecar.ready;
  assert.deepEqual([fetch.mock.callCount(), client.isPredicted], [2, true]);
});

test("a wasm that comes very late starts from a new keyframe", async (t) => {
  const wasm = fakeWasm(t);
  const { server, client } = await joinStandIn(t, RULES);
  for (let n = 0; n < 1000; n++) server.send(frameOf(Frame.BATCH, 0));
  wasm.arrive();
  while (!server.received.some(([type]) => type === Frame.RESYNC)) await server.pass();
  server.send(frameOf(Frame.BATCH, 0), KEYFRAME);
  assert.deepEqual([wasm.calls.slice(0, 4), client.isPredicted], [["welcome", "rules", "frame", "nextTick"], true]);
});

test("a game that rewinds hears of the drawn tick when predicted ticks have stopped, as in a room without rules", async (t) => {
  const wasm = fakeWasm(t);
  const { server, client } = await joinStandIn(t, RULES);
  wasm.arrive();
  await client.sidecar.ready;
  assert.ok(client.shownTick > 0);
  const [TIMING, REWINDS] = [64, 32];
  const stamps = [5, 0].map((nextTick) => {
    wasm.nextTick = nextTick;
    server.send(frameOf(Frame.BATCH, TIMING, REWINDS));
    return server.received.filter(([type]) => type === Frame.STAMP).length;
  });
  assert.deepEqual(stamps, [0, 1]);
});

test("a client plays on and reconnects when its wasm stops", async (t) => {
  const wasm = fakeWasm(t);
  const logged = t.mock.method(console, "error", () => {});
  const { server, client } = await joinStandIn(t, RULES);
  const statuses = [];
  client.onStatus((status) => statuses.push(status));
  wasm.arrive();
  await client.sidecar.ready;
  assert.ok(client.isPredicted);

  wasm.hasStopped = true;
  server.send(...BATCHES.slice(0, 2));
  assert.deepEqual([client.isPredicted, client.query("Position").length, client.shown.size], [false, 1, client.entities.size]);
  await server.welcome();
  assert.deepEqual([statuses, logged.mock.callCount()], [["reconnecting", "resumed"], 1]);
});
