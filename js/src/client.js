import { Dialer } from "./dial.js";
import { TickwireError } from "./error.js";
import { lockGuest } from "./guests.js";
import { Handlers } from "./handlers.js";
import { checkInput } from "./input.js";
import { Item } from "./news.js";
import { loadRuntime } from "./runtime.js";
import { TOKEN_NEEDS_HTTPS, isSafeForToken } from "./secrecy.js";
import { Shown } from "./shown.js";
import { Tape } from "./tape.js";
import { portOf } from "./webtransport.js";
import { World, topicsOf } from "./world.js";

/** @typedef {import("./tickwire.js").Client} Public */

/** Arriving bytes are taken in at once. This is for what the Go client's timers find, such as silence. */
const POLL_INTERVAL_MS = 100;

/**
 * @param {import("./tickwire.js").ConnectOptions} options
 * @param {object} [machine] for the host of modules
 * @returns {Promise<Client>}
 */
export async function join({ server = import.meta.url, room = "main", name = "", token = "", options = null, transport }, machine) {
  const url = new URL(server, import.meta.url);
  checkOptions(url, token, transport);
  const dialer = new Dialer(url, transport, token !== "");
  const start = await loadRuntime(url);
  const [host, optionsJSON] = [`${url.hostname}:${portOf(url)}`, JSON.stringify(options)];
  const { secret, unlock } = await lockGuest(host);
  return new Promise((resolve, reject) => {
    start({
      host, room, name, token, secret, options: optionsJSON, dial: dialer.dial, machine,
      joined: (session) => queueMicrotask(() => {
        const client = new Client(session, dialer);
        client.onClose(unlock);
        resolve(client);
      }),
      failed: (code, reason) => {
        unlock();
        reject(new TickwireError(code, reason));
      },
    });
  });
}

/**
 * @param {URL} server
 * @param {string} token
 * @param {string} [transport]
 */
function checkOptions(server, token, transport) {
  if (server.protocol !== "http:" && server.protocol !== "https:") {
    throw new TickwireError("failed", `the server's link must start with http:// or https://, not ${server.protocol}//`);
  }
  if (transport !== undefined && transport !== "websocket" && transport !== "webtransport") {
    throw new TickwireError("failed", `the transport must be "webtransport" or "websocket", not "${transport}"`);
  }
  if (token && !isSafeForToken(server)) throw new TickwireError("sign-in", TOKEN_NEEDS_HTTPS);
}

/** @implements {Public} */
export class Client {
  player = 0;
  tick = 0;

  #session;
  #dialer;
  #timer;
  #handlers = new Handlers();
  #world = new World(this.#handlers);
  /** @type {Map<number, {resolve(): void, reject(cause: TickwireError): void}>} */
  #commands = new Map();
  #shown;
  #isShownFresh = false;
  #input = checkInput({});
  #sent = 0;
  #isClosed = false;
  /** @type {[string, ...unknown[]][]} events that wait until the entities show their tick */
  #events = [];

  /**
   * @param {import("./runtime.js").Session} session
   * @param {Dialer} dialer
   */
  constructor(session, dialer) {
    this.#session = session;
    this.#dialer = dialer;
    this.room = session.room;
    this.kind = session.kind;
    this.tickRate = session.tickRate;
    this.entities = this.#world.entities;
    this.#shown = new Shown(session, this.#world);
    this.#takeNews(); // its events wait for the next poll, by which the page has added its handlers
    dialer.onActivity = () => this.poll();
    this.#timer = setInterval(dialer.onActivity, POLL_INTERVAL_MS);
  }

  get transport() {
    return this.#dialer.transport;
  }

  get map() {
    return this.#world.maps.map;
  }

  get isPredicted() {
    return this.#world.isPredicted;
  }

  get shown() {
    return this.show().entities;
  }

  get shownTick() {
    return this.show().tick;
  }

  /** @returns {import("./tickwire.js").Stats} */
  get stats() {
    return { roundTrip: 0, lateInputs: 0, corrections: 0, ...this.#session.stats() };
  }

  /**
   * Brings the shown objects up to date. They then hold still until the caller's code has run to its end.
   * @param {number} [now] the time of the frame
   */
  show(now = performance.now()) {
    if (!this.#isShownFresh) {
      this.#isShownFresh = true;
      queueMicrotask(() => {
        this.#isShownFresh = false;
        if (this.#world.isPredicted) this.poll(); // A predicted tick may have made notifications.
      });
      this.#shown.advance(now, this.tick);
    }
    return this.#shown;
  }

  /** @type {Public["confirmedId"]} */
  confirmedId(id) {
    const confirmed = typeof id === "number" ? this.#session.confirmedId(id) : 0;
    return this.entities.has(confirmed) ? confirmed : null;
  }

  /** @type {Public["setInput"]} */
  setInput(fields) {
    const { moveX, moveY, pitch, yaw, buttons, pressed } = checkInput(fields, this.#input);
    this.#input = { moveX, moveY, pitch, yaw, buttons, pressed: 0 };
    this.#session.setInput(moveX, moveY, pitch, yaw, buttons, pressed);
  }

  /** @type {Public["builtinName"]} */
  builtinName(builtin) {
    return this.#world.nameOf(builtin);
  }

  /** @type {Public["query"]} */
  query(...components) {
    return [...this.entities.values()].filter((entity) => components.every((name) => name in entity.components));
  }

  /** @type {Public["onAdded"]} */
  onAdded(component, handler) {
    for (const entity of this.query(component)) handler(entity, entity.components[component]);
    return this.#handlers.add(topicsOf(component).added, handler);
  }

  /** @type {Public["onChanged"]} */
  onChanged(component, handler) {
    return this.#handlers.add(topicsOf(component).changed, handler);
  }

  /** @type {Public["onRemoved"]} */
  onRemoved(component, handler) {
    return this.#handlers.add(topicsOf(component).removed, handler);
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
      if (this.#isClosed) throw new TickwireError("not-sent", "the client is closed");
      this.#session.send(++this.#sent, command, JSON.stringify(params));
      this.#commands.set(this.#sent, { resolve, reject });
    });
  }

  close() {
    this.#session.close();
  }

  /**
   * For host/runner.js alone. Once the client is closing it returns nothing.
   * @param {string} name
   * @param {...unknown} args
   */
  callModules(name, ...args) {
    return this.#session.modules?.(name, ...args);
  }

  /** Takes in what has arrived, and runs the handlers. */
  poll() {
    this.#takeNews();
    for (const [topic, ...args] of this.#events.splice(0)) this.#handlers.queue(topic, ...args);
    this.#handlers.flush();
    if (this.#isClosed) clearInterval(this.#timer);
  }

  #takeNews() {
    const bytes = this.#session.poll();
    if (!bytes) return;
    for (const tape = new Tape(bytes); tape.hasMore; ) this.#readItem(tape);
  }

  /** @param {Tape} tape */
  #readItem(tape) {
    const item = tape.next();
    switch (item) {
      case Item.TICK:
        [this.tick, this.player] = [tape.next(), tape.next()];
        this.#world.endTick(this.tick);
        return this.#events.push(["tick", this.tick]);
      case Item.NOTIFICATION: {
        const [name, about, data] = [tape.next(), tape.next(), tape.next()];
        return this.#events.push([`notification ${name}`, data, about]);
      }
      case Item.OUTCOME:
        return this.#settle(tape.next(), readFault(tape));
      case Item.STATUS:
        return this.#events.push(["status", tape.next()]);
      case Item.ROLLBACK:
        return this.#events.push(["rollback", readRollback(tape)]);
      case Item.MOVED:
        ({ room: this.room, kind: this.kind, tickRate: this.tickRate } = this.#session);
        this.#input = checkInput({});
        this.#isShownFresh = false;
        this.#world.clear();
        return this.#events.push(["move", { from: tape.next(), to: tape.next(), turnedAway: tape.next() || null }]);
      case Item.CLOSED:
        this.#isClosed = true;
        return this.#events.push(["close", readFault(tape)]);
      default:
        return this.#world.read(item, tape);
    }
  }

  /**
   * @param {number} number
   * @param {TickwireError | undefined} fault
   */
  #settle(number, fault) {
    const command = this.#commands.get(number);
    this.#commands.delete(number);
    if (fault) command?.reject(fault);
    else command?.resolve();
  }
}

/** @param {Tape} tape */
function readFault(tape) {
  const [code, reason] = [tape.next(), tape.next()];
  return code === null ? undefined : new TickwireError(code, reason);
}

/**
 * @param {Tape} tape
 * @returns {import("./tickwire.js").Rollback}
 */
function readRollback(tape) {
  const [tick, incomplete, length] = [tape.next(), tape.next(), tape.next()];
  return { tick, undone: Array.from({ length }, () => ({ command: tape.next(), params: tape.next() })), incomplete };
}
