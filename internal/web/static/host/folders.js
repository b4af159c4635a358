// Folders that the player has picked: reading them, and keeping them in IndexedDB.

/** @typedef {import("./runner.js").Folder} Folder */

/** The Go package module judges a folder. This only keeps a wrong pick from filling the memory. */
const MAX_BYTES = 64 << 20;
const MAY_BELONG = /^((scripts|images|sounds|ui)\/.+|[^/]+\.(json|csv))$/i;
const STORE = "folders";

/**
 * @param {File[]} picked by an input with webkitdirectory
 * @returns {Promise<Folder>}
 */
export async function readFolder(picked) {
  const label = picked[0].webkitRelativePath.split("/")[0];
  const entries = picked.map((file) => ({ path: file.webkitRelativePath.slice(label.length + 1), file }));
  const parts = entries.filter(({ path }) => MAY_BELONG.test(path));
  if (parts.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES) throw new Error(`${label}: the folder is too large to be a module`);
  const files = await Promise.all(parts.map(async ({ path, file }) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })));
  // The names of the nearby others make for hints, such as that the module is one folder down.
  const others = entries.filter(({ path }) => !MAY_BELONG.test(path) && path.split("/").length <= 2);
  return { label, files: [...files, ...others.map(({ path }) => ({ path, bytes: new Uint8Array() }))] };
}

/** @typedef {{game: string, name: string, isReflex: boolean, folder: Folder}} Kept */

/** @param {Kept} kept */
export function keepFolder(kept) {
  return transact((store) => store.put(kept));
}

/**
 * @param {string} game
 * @param {string} name
 */
export function forgetFolder(game, name) {
  return transact((store) => store.delete([game, name]));
}

/**
 * @param {string} game
 * @returns {Promise<Kept[]>}
 */
export function keptFolders(game) {
  return transact((store) => store.getAll(IDBKeyRange.bound([game], [game, []])));
}

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(work) {
  /** @type {IDBDatabase} */
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("tickwire");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: ["game", "name"] });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    const request = work(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
    database.close(); // once the transaction has ended
  });
}
