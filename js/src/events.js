import { Handlers } from "./handlers.js";

/** Decides when a page's handlers run: first those of a tick's changes, then those of other events, and last onTick. */
export class Events {
  /** The replica queues its changes here. */
  handlers = new Handlers();

  /** @type {[topic: string, ...args: unknown[]][]} */
  #announced = [];
  /** @type {number | undefined} the newest tick, until onTick has heard of it */
  #tick;
  #isListening = false;

  /** Passes on the events from the next task on, by which the page has had its turn to add handlers. */
  start() {
    setTimeout(() => {
      this.#isListening = true;
      this.catchUp();
    }, 0);
  }

  /**
   * @param {string} topic
   * @param {...unknown} args
   */
  announce(topic, ...args) {
    this.#announced.push([topic, ...args]);
  }

  /**
   * Runs the handlers of a tick while the entities still show it: the next tick may remove what they hear of.
   * @param {number} tick
   */
  endTick(tick) {
    this.#tick = tick;
    this.#flush();
  }

  /** Follows what has arrived together, for which onTick runs once. */
  catchUp() {
    if (this.#tick !== undefined) this.announce("tick", this.#tick);
    this.#tick = undefined;
    this.#flush();
  }

  /** @param {import("./error.js").TickwireError} cause */
  close(cause) {
    this.catchUp();
    this.announce("close", cause);
    this.#flush();
  }

  #flush() {
    if (this.#isListening) for (const event of this.#announced.splice(0)) this.handlers.queue(...event);
    this.handlers.flush();
  }
}
