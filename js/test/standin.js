import { setImmediate } from "node:timers/promises";
import { Writer } from "../src/bytes.js";
import { Frame } from "../src/frames.js";
import { FrameSplitter, withLength } from "../src/framing.js";
import { connect } from "../src/tickwire.js";
import { VECTORS, readVectors } from "./player.js";

/** Returns the frames of a test vector. */
export function framesOf(vector) {
  return readVectors(VECTORS).find(({ name }) => name === `${vector}.json`).steps.map(({ frame }) => Buffer.from(frame, "hex"));
}

/** Joins a stand-in, which sends these frames and then the keyframe of the vector "movement". */
export async function joinStandIn(t, ...frames) {
  const server = new StandIn(t);
  const joining = connect({ server: "http://127.0.0.1", name: "Ann", transport: "websocket" });
  await server.welcome();
  server.send(...frames, framesOf("movement")[0]);
  const client = await joining;
  t.after(() => client.close({ keepSeat: true }));
  await server.pass(1);
  return { server, client };
}

/** Takes the place of WebSocket and of time for a test, which then sends the client whatever frames it likes. */
export class StandIn {
  /** The frames that the client has sent, on all of its connections. */
  received = [];

  /** The connection on which the client has said Hello. */
  #socket;
  #timers;

  constructor(t) {
    const receive = (socket, bytes) => {
      this.#socket = socket;
      this.received.push(...new FrameSplitter().split(bytes));
    };
    globalThis.WebSocket = class {
      constructor() {
        queueMicrotask(() => this.onopen());
      }

      static OPEN = 1;
      readyState = 1;

      send(bytes) {
        receive(this, bytes);
      }

      close() {}
    };
    this.#timers = t.mock.timers;
    this.#timers.enable({ apis: ["setTimeout", "setInterval"] });
  }

  /** Cuts the connection, if there is one, and welcomes the client on its next. */
  async welcome({ player = 1, token = "token", isResumed = this.#socket !== undefined } = {}) {
    const old = this.#socket;
    old?.onclose({ wasClean: false });
    while (this.#socket === old) {
      await setImmediate();
      this.#timers.tick(50);
    }
    const [features, tickRate, limit] = [0, 30, 1000];
    const welcome = new Writer().byte(Frame.WELCOME).varint(features).text("main").varint(player).text(token).byte(Number(isResumed)).varint(0);
    for (const number of [tickRate, limit, limit, limit, limit, 1, 1]) welcome.varint(number);
    this.send(welcome.finish());
  }

  /** The frames arrive together. */
  send(...frames) {
    this.#socket.onmessage({ data: Buffer.concat(frames.map(withLength)) });
  }

  /** Lets promises settle, and some time pass. */
  async pass(ms = 0) {
    await setImmediate();
    this.#timers.tick(ms);
  }
}
