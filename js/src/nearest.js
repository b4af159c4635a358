const MAX_EDITS = 3;

/**
 * Returns the known name that a misspelt one was meant to be, if any is near enough. Letter case is ignored, and one
 * edit is allowed for each three letters, as in the server's messages.
 * @param {string} name
 * @param {Iterable<string>} known
 */
export function nearest(name, known) {
  let best;
  let allowed = Math.min(Math.max(1, Math.floor((name.length + 1) / 3)), MAX_EDITS, name.length - 1);
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > allowed) continue;
    const count = edits(name.toLowerCase(), candidate.toLowerCase());
    if (count <= allowed) [best, allowed] = [candidate, count - 1];
  }
  return best;
}

/**
 * Returns the edit distance, in which swapping two neighbours is one edit.
 * @param {string} a
 * @param {string} b
 */
function edits(a, b) {
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  let beforeLast = last;
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? beforeLast[j - 1] + 1 : Infinity;
      row.push(Math.min(row[j] + 1, last[j + 1] + 1, last[j] + (a[i] === b[j] ? 0 : 1), swap));
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length];
}
