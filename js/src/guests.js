// A guest's account hangs on a secret. The browser keeps a numbered list of them for each server, and each client
// locks the first that is free, so that a second tab is a second guest.

/** After a reload, the browser may take a moment to free the old page's lock. */
const RELOAD_WAIT_MS = 500;
/** A hidden page's timers may fire only once a minute, so a lease outlasts that. */
const [RENEW_MS, LEASE_MS] = [5000, 90000];

/** @typedef {() => void} Unlock */

/** @type {Set<string>} the guests that this page's clients have locked */
const locked = new Set();

/**
 * @param {string} host the server's, with its port
 * @returns {Promise<{key: string, secret: string, unlock: Unlock}>} the key and the secret are empty where the browser blocks storage
 */
export async function lockGuest(host) {
  const tabKey = `tickwire.guest ${host}`;
  try {
    const own = sessionStorage.getItem(tabKey);
    let key = own ?? "";
    let unlock = own && (await tryLock(own, RELOAD_WAIT_MS));
    for (let n = 1; !unlock; n++) unlock = await tryLock((key = `${tabKey} ${n}`), 0);
    if (!own || !locked.has(own)) sessionStorage.setItem(tabKey, key);
    const secret = localStorage.getItem(key) || newSecret();
    localStorage.setItem(key, secret);
    locked.add(key);
    const release = unlock;
    return { key, secret, unlock: () => void (locked.delete(key) && release()) };
  } catch {
    return { key: "", secret: "", unlock() {} };
  }
}

function newSecret() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} key
 * @param {number} waitMs
 * @returns {Promise<Unlock | undefined>}
 */
async function tryLock(key, waitMs) {
  if (locked.has(key)) return undefined;
  if (!isSecureContext) return tryLease(`${key} lease`);
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(key, waitMs ? { signal: AbortSignal.timeout(waitMs) } : { ifAvailable: true }, (lock) => {
        return lock ? new Promise((unlock) => resolve(() => unlock(undefined))) : resolve(undefined);
      })
      .catch((thrown) => (waitMs ? resolve(undefined) : reject(thrown)));
  });
}

/**
 * Stands in for a lock on a page over plain HTTP, which has none.
 * @param {string} key
 * @returns {Unlock | undefined}
 */
function tryLease(key) {
  if (Math.abs(Date.now() - Number(localStorage.getItem(key))) < LEASE_MS) return undefined;
  const renew = () => localStorage.setItem(key, String(Date.now()));
  const timer = setInterval(renew, RENEW_MS);
  const ending = new AbortController();
  ending.signal.onabort = () => {
    clearInterval(timer);
    localStorage.removeItem(key);
  };
  addEventListener("pagehide", () => ending.abort(), { signal: ending.signal });
  renew();
  return () => ending.abort();
}
