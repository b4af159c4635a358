/** The first value of each piece of news. The Go package bridge says which values follow. */
export const Item = Object.freeze({
  SCHEMA: 0, ADDED: 1, CHANGED: 2, REMOVED: 3, TICK: 4, NOTIFICATION: 5, OUTCOME: 6, STATUS: 7, CLOSED: 8, RENAMED: 9,
  ROLLBACK: 10, PREDICTED: 11, SHOWN: 12, MOVED: 13,
});
