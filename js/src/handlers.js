/** The functions that a page has given a client, by topic. */
export class Handlers {
  /** @type {Map<string, Set<Function>>} */
  #byTopic = new Map();
  /** @type {[Function[], Set<Function>, unknown[]][]} */
  #due = [];

  /**
   * @param {string} topic
   * @param {Function} handler
   * @returns {import("./tickwire.js").Unsubscribe}
   */
  add(topic, handler) {
    const handlers = this.#byTopic.get(topic) ?? new Set();
    const own = handler.bind(undefined); // so that one function can be added twice
    this.#byTopic.set(topic, handlers.add(own));
    return () => void handlers.delete(own);
  }

  /**
   * Notes an event for those who listen now.
   * @param {string} topic
   * @param {...unknown} args
   */
  queue(topic, ...args) {
    const handlers = this.#byTopic.get(topic);
    if (handlers?.size) this.#due.push([[...handlers], handlers, args]);
  }

  /** Tells of the queued events. One handler's exception does not keep the others from theirs. */
  flush() {
    for (const [listeners, remaining, args] of this.#due.splice(0)) {
      for (const handler of listeners) {
        try {
          if (remaining.has(handler)) handler(...args);
        } catch (thrown) {
          reportError(thrown);
        }
      }
    }
  }
}
