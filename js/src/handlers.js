/** @typedef {{handler: Function | undefined}} Subscription its handler is gone once it has been stopped */

/** The functions that a page has given a client, by topic. */
export class Handlers {
  /** @type {Map<string, readonly Subscription[]>} a list is never changed, so that a queued event can keep it */
  #byTopic = new Map();
  /** @type {{subscriptions: readonly Subscription[], args: unknown[]}[]} */
  #due = [];
  #isFlushing = false;

  /**
   * @param {string} topic
   * @param {Function} handler
   * @returns {import("./tickwire.js").Unsubscribe}
   */
  add(topic, handler) {
    if (typeof handler !== "function") throw new TypeError(`a handler must be a function, not ${typeof handler}`);
    /** @type {Subscription} */
    const own = { handler };
    this.#byTopic.set(topic, [...(this.#byTopic.get(topic) ?? []), own]);
    return () => {
      own.handler = undefined;
      const others = this.#byTopic.get(topic)?.filter((other) => other !== own);
      if (others?.length) this.#byTopic.set(topic, others);
      else this.#byTopic.delete(topic);
    };
  }

  /**
   * Reports whether anybody listens.
   * @param {string} topic
   */
  has(topic) {
    return this.#byTopic.has(topic);
  }

  /**
   * Notes an event for those who listen now.
   * @param {string} topic
   * @param {...unknown} args
   */
  queue(topic, ...args) {
    const subscriptions = this.#byTopic.get(topic);
    if (subscriptions) this.#due.push({ subscriptions, args });
  }

  /**
   * Tells of the queued events, in order: one that a handler causes, as by closing the client, waits for its turn.
   * One handler's exception does not keep the others from theirs, and stays uncaught.
   */
  flush() {
    if (this.#isFlushing) return;
    this.#isFlushing = true;
    for (const { subscriptions, args } of this.#due) {
      for (const { handler } of subscriptions) {
        try {
          handler?.(...args);
        } catch (thrown) {
          queueMicrotask(() => {
            throw thrown;
          });
        }
      }
    }
    this.#due = [];
    this.#isFlushing = false;
  }
}
