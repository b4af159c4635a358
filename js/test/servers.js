// Real servers for the session's tests. $TICKWIRE names the program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect as dial, createServer } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { join } from "../src/client.js";

const GAME = fileURLToPath(new URL("game", import.meta.url));

/** Starts a server that ends with the test. A later flag overrides an earlier one. */
export async function serve(t, ...flags) {
  const child = spawn(process.env.TICKWIRE, ["serve", GAME, "--listen", "127.0.0.1:0", "--log-level", "error", ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const stop = (signal) => (child.kill(signal), exited);
  t.after(() => stop("SIGKILL"));
  for await (const line of createInterface(child.stdout)) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return { url, host: new URL(url).host, stop };
  }
  throw new Error("the server has not started");
}

/** Puts a line before a server. It can be cut, and while it is deaf it drops what the server sends. */
export async function lineTo(t, server) {
  const sockets = new Set();
  const line = {
    isDeaf: false,
    cut() {
      for (const socket of sockets) socket.destroy();
      line.isDeaf = false;
    },
  };
  const listener = createServer((near) => {
    const far = dial(new URL(server.url).port, "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on("error", () => {}).on("close", () => [near.end(), far.end()]));
    near.pipe(far);
    far.on("data", (bytes) => line.isDeaf || near.write(bytes));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => [listener.close(), line.cut()]);
  return Object.assign(line, { url: `http://127.0.0.1:${listener.address().port}` });
}

/** Joins with a client that ends with the test, and that notes its statuses, moves and rollbacks in `heard`. */
export async function play(t, server, options) {
  const client = await join({ server: server.url, name: "Ann", ...options });
  t.after(() => client.close({ keepSeat: true }));
  client.heard = [];
  for (const on of [client.onStatus, client.onMove, client.onRollback]) on.call(client, (news) => client.heard.push(news));
  return client;
}

/** Waits for a tick at which a condition holds. */
export function until(client, holds) {
  return new Promise((resolve, reject) => {
    client.onTick(() => holds() && resolve());
    client.onClose(reject);
  });
}

export function countOf(client) {
  return client.query("Tally")[0].components.Tally.count;
}
