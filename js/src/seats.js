// A tab keeps its seat in sessionStorage, under the key of its guest. A duplicated tab gets a copy of that storage,
// but not the guest's lock, so it does not take the seat.

/** @typedef {import("./frames.js").Seat} Seat */

/** So much of a sign-in token's signature tells it from another. */
const TOKEN_TAIL = 16;

/**
 * @param {string} room
 * @returns {Seat}
 */
export function newSeat(room) {
  return { room, resumeToken: new Uint8Array(), epoch: 0, ticket: new Uint8Array() };
}

export class SeatStore {
  #key;
  #asked;
  #tokenTail;

  /**
   * @param {string} guestKey
   * @param {string} room the one that the page asks for
   * @param {string} token for signing in
   */
  constructor(guestKey, room, token) {
    this.#key = `${guestKey} seat`;
    this.#asked = room.toLowerCase();
    this.#tokenTail = token.slice(-TOKEN_TAIL);
  }

  /**
   * Returns the kept seat, unless the page now asks for another room or has another sign-in token.
   * @returns {Seat | undefined}
   */
  load() {
    try {
      const { asked, room, tokenTail, resumeToken, epoch, ticket } = JSON.parse(sessionStorage.getItem(this.#key) ?? "");
      if (tokenTail !== this.#tokenTail || (this.#asked !== asked && this.#asked !== room)) return undefined;
      return { room: String(room), resumeToken: Uint8Array.from(resumeToken), epoch: Number(epoch), ticket: Uint8Array.from(ticket) };
    } catch {
      return undefined; // Nothing is kept, or it is damaged.
    }
  }

  /** @param {Seat} seat */
  save({ room, resumeToken, epoch, ticket }) {
    this.forget();
    try {
      sessionStorage.setItem(this.#key, JSON.stringify({ asked: this.#asked, room, tokenTail: this.#tokenTail, resumeToken: [...resumeToken], epoch, ticket: [...ticket] }));
    } catch {
      // The storage is full. The game goes on, and a reload joins anew.
    }
  }

  forget() {
    sessionStorage.removeItem(this.#key);
  }
}
