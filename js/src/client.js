import { Writer } from "./bytes.js";
import { Dialer } from "./dial.js";
import { Drawing } from "./drawing.js";
import { TickwireError, messageOf } from "./error.js";
import { Events } from "./events.js";
import { Frame } from "./frames.js";
import { lockGuest } from "./guests.js";
import { checkOptions } from "./options.js";
import { Replica } from "./replica.js";
import { SeatStore, newSeat } from "./seats.js";
import { Session } from "./session.js";
import { writeValue } from "./values.js";
import { portOf } from "./webtransport.js";

/** @typedef {import("./tickwire.js").Client} Public */

/** After this built-in command, the player enters other rooms under the new name. */
const RENAME = "$rename";
/** After these, the server has no seat for this client any more. */
const SEAT_IS_GONE = ["refused", "sign-in", "full", "replaced", "left"];

/**
 * @param {import("./tickwire.js").ConnectOptions} options
 * @param {import("./session.js").Target["machine"]} [machine] for the host of modules
 * @returns {Promise<Client>}
 */
export async function join(options, machine) {
  const { server, room, name, token, joinOptions, transport, keepSeat } = checkOptions(options);
  const host = `${server.hostname}:${portOf(server)}`;
  const { key, secret, unlock } = await lockGuest(host);
  const seats = keepSeat && key ? new SeatStore(key, room, token) : undefined;
  const dialer = new Dialer(server, transport, token !== "");
  const target = { server, machine, dial: dialer.dial, host, seat: seats?.load() ?? newSeat(room), request: { name, token, secret, options: joinOptions } };
  return new Promise((resolve, reject) => {
    const client = new Client(dialer, target, {
      joined: () => resolve(client),
      seated: (seat) => (seat ? seats?.save(seat) : seats?.forget()),
      ended(cause) {
        if (SEAT_IS_GONE.includes(cause.code)) seats?.forget();
        unlock();
        reject(cause);
      },
    });
  });
}

/** @implements {Public} */
export class Client {
  player = 0;
  tick = 0;
  tickRate = 0;
  room = "";
  kind = "";

  #events = new Events();
  #handlers = this.#events.handlers;
  #replica = new Replica(this.#handlers);
  entities = this.#replica.entities;
  #drawing;
  #dialer;
  #session;

  /**
   * @param {Dialer} dialer
   * @param {import("./session.js").Target} target
   * @param {{joined(): void} & Pick<import("./session.js").SessionEvents, "seated" | "ended">} owner
   */
  constructor(dialer, target, { joined, seated, ended }) {
    this.#dialer = dialer;
    const events = this.#events;
    this.#session = new Session(target, this.#replica, {
      announce: (...event) => events.announce(...event),
      seated,
      returned: (player) => (this.player = player),
      shown: (welcome, hasMoved) => {
        if (this.tickRate === 0) {
          joined();
          events.start();
        }
        ({ player: this.player, room: this.room, kind: this.kind, tickRate: this.tickRate } = welcome);
        this.tick = this.#replica.tick;
        this.#drawing.endTick(this.tickRate, hasMoved);
        events.endTick(this.tick);
      },
      caughtUp: () => events.catchUp(),
      ended: (cause) => {
        ended(cause);
        events.close(cause);
      },
    });
    this.#drawing = new Drawing(this.#replica, this.#session);
    this.sidecar = this.#session.sidecar;
  }

  get transport() {
    return this.#dialer.transport;
  }

  get map() {
    return this.#replica.map;
  }

  get isPredicted() {
    return this.sidecar.isPredicted;
  }

  get isPaused() {
    return this.#session.isPaused;
  }

  get shown() {
    return this.show().entities;
  }

  get shownTick() {
    return this.show().tick;
  }

  /** @returns {import("./tickwire.js").Stats} */
  get stats() {
    this.#session.askTiming();
    const { roundTrip, lateInputs } = this.#session.timing;
    return { roundTrip, lateInputs, corrections: this.sidecar.corrections };
  }

  /** @param {number} [now] the time of the frame */
  show(now = performance.now()) {
    return this.#drawing.show(now);
  }

  /** @type {Public["confirmedId"]} */
  confirmedId(id) {
    const confirmed = typeof id === "number" ? this.sidecar.confirmedId(id) : 0;
    return this.entities.has(confirmed) ? confirmed : null;
  }

  /** @type {Public["setInput"]} */
  setInput(fields) {
    this.#session.setInput(fields);
  }

  /** @type {Public["builtinName"]} */
  builtinName(builtin) {
    return this.#replica.nameOf(builtin);
  }

  /** @type {Public["query"]} */
  query(...components) {
    return this.#replica.query(...components);
  }

  /** @type {Public["onAdded"]} */
  onAdded(component, handler) {
    return this.#replica.onAdded(component, handler);
  }

  /** @type {Public["onChanged"]} */
  onChanged(component, handler) {
    return this.#replica.onChanged(component, handler);
  }

  /** @type {Public["onRemoved"]} */
  onRemoved(component, handler) {
    return this.#replica.onRemoved(component, handler);
  }

  /** @type {Public["onMapChanged"]} */
  onMapChanged(handler) {
    return this.#handlers.add("map", handler);
  }

  /** @type {Public["onNotification"]} */
  onNotification(name, handler) {
    return this.#handlers.add(`notification ${name}`, handler);
  }

  /** @type {Public["onTick"]} */
  onTick(handler) {
    return this.#handlers.add("tick", handler);
  }

  /** @type {Public["onStatus"]} */
  onStatus(handler) {
    return this.#handlers.add("status", handler);
  }

  /** @type {Public["onPause"]} */
  onPause(handler) {
    return this.#handlers.add("pause", handler);
  }

  /** @type {Public["onRollback"]} */
  onRollback(handler) {
    return this.#handlers.add("rollback", handler);
  }

  /** @type {Public["onMove"]} */
  onMove(handler) {
    return this.#handlers.add("move", handler);
  }

  /** @type {Public["onClose"]} */
  onClose(handler) {
    return this.#handlers.add("close", handler);
  }

  /** @type {Public["send"]} */
  send(command, params = {}) {
    return new Promise((resolve, reject) => {
      const newName = command === RENAME ? params?.name : undefined;
      this.#session.submit(Frame.COMMAND, encodeCommand(command, params ?? {}), (fault) => {
        if (fault) return reject(fault);
        if (typeof newName === "string") this.#session.request.name = newName;
        resolve();
      });
    });
  }

  /** @type {Public["close"]} */
  close(options) {
    this.#session.close(options?.keepSeat === true);
  }
}

/**
 * @param {unknown} command
 * @param {unknown} params
 */
function encodeCommand(command, params) {
  if (typeof command !== "string") throw new TypeError("send takes a command's name first");
  if (typeof params !== "object" || Array.isArray(params)) throw new TickwireError("not-sent", "a command's parameters must be an object, such as { x: 1 }");
  try {
    return writeValue(new Writer().text(command), params).finish();
  } catch (thrown) {
    throw new TickwireError("not-sent", `the parameters cannot be sent: ${messageOf(thrown)}`);
  }
}
