import { setImmediate } from "node:timers/promises";
import { Writer } from "../src/bytes.js";
import { Frame } from "../src/frames.js";
import { withLength } from "../src/framing.js";

/** Takes the place of WebSocket and of time for a test, which then sends the client whatever frames it likes. */
export class StandIn {
  /** The connection on which the client has said Hello. */
  #socket;
  #timers;

  constructor(t) {
    const greeted = (socket) => (this.#socket = socket);
    globalThis.WebSocket = class {
      constructor() {
        queueMicrotask(() => this.onopen());
      }

      send() {
        greeted(this);
      }

      close() {}
    };
    this.#timers = t.mock.timers;
    this.#timers.enable({ apis: ["setTimeout", "setInterval"] });
  }

  /** Cuts the connection, if there is one, and welcomes the client on its next. */
  async welcome() {
    const old = this.#socket;
    old?.onclose({ wasClean: false });
    while (this.#socket === old) {
      await setImmediate();
      this.#timers.tick(50);
    }
    const [features, player, tickRate, limit] = [0, 1, 30, 1000];
    const welcome = new Writer().byte(Frame.WELCOME).varint(features).text("main").varint(player).text("token").byte(old ? 1 : 0).varint(0);
    for (const number of [tickRate, limit, limit, limit, limit, 1, 1]) welcome.varint(number);
    this.send(welcome.finish());
  }

  send(frame) {
    this.#socket.onmessage({ data: withLength(frame) });
  }
}
