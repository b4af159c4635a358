import { forgetFolder, keepFolder, keptFolders } from "./folders.js";
import { Saved } from "./saved.js";
import { explain } from "./storage.js";

/**
 * @typedef {import("./runner.js").Listing} Listing
 * @typedef {import("./runner.js").Values} Values
 * @typedef {import("./runner.js").Folder} Folder
 */

/**
 * Does what the player asks of the modules, and does it again at the next visit to the game. A request is kept for
 * that visit only once the module runs with it, so that a version that fails never replaces one that works.
 */
export class Choices {
  #runner;
  #game;
  #saved;
  #complain;
  /** @type {Map<string, {isReflex: boolean, folder: Folder}>} the player's own modules by name, as Start would load them */
  #own = new Map();
  /** @type {Map<string, {folder?: Folder, isConfigured?: boolean}>} the requests that have yet to run or fail, by module */
  #requests = new Map();

  /**
   * @param {import("./runner.js").Runner} runner
   * @param {string} game
   * @param {(trouble: string) => void} complain
   */
  constructor(runner, game, complain) {
    this.#runner = runner;
    this.#game = game;
    this.#saved = new Saved(game, complain);
    this.#complain = complain;
  }

  /** Must come before the first frame, in which the game's modules start to download. It never fails. */
  async restore() {
    const { reflex, settings = {} } = this.#saved.read();
    this.#attempt("The saved settings are not used", () => this.#runner.recall(settings));
    this.#attempt("The chosen module is not started", () => reflex?.isFromGame && this.#runner.choose(reflex.name));
    for (const { name, isReflex, folder } of (await this.#attempt("Your own modules are not started", () => keptFolders(this.#game))) ?? []) {
      this.#own.set(name, { isReflex, folder });
      if (!isReflex || (reflex?.name === name && !reflex.isFromGame)) this.#attempt(`${name} is not started`, () => this.#runner.load(folder));
    }
  }

  /**
   * Adds the player's own modules that have not been started in this visit to the runner's list.
   * @returns {Listing[]}
   */
  list() {
    const listed = this.#runner.list().filter(({ name, state }) => state !== "offered" || !this.#own.has(name));
    const idle = [...this.#own].filter(([name]) => !listed.some((module) => module.name === name));
    const blank = { version: "", description: "", isFromGame: false, reason: "", isAtFault: false, problem: "", settings: [] };
    return [...listed, ...idle.map(([name, { isReflex }]) => ({ ...blank, name, isReflex, state: /** @type {const} */ ("stopped") }))];
  }

  /** @param {Listing} module one that is offered, or has ended */
  start({ name, isFromGame, isReflex }) {
    const own = isFromGame ? undefined : this.#own.get(name);
    if (own) this.load(own.folder);
    else if (isReflex) this.#runner.choose(name);
    else this.#runner.configure(name, {});
    this.#await(name, {});
  }

  /** @param {Folder} folder */
  load(folder) {
    const module = this.#runner.load(folder);
    if (module) this.#await(module.name, { folder });
  }

  /** @param {Listing} module */
  async remove({ name, isFromGame }) {
    if (this.#runner.list().some((module) => module.name === name && module.state !== "offered")) this.#runner.remove(name);
    this.#requests.delete(name);
    if (this.#saved.read().reflex?.name === name) this.#saved.write({ reflex: undefined });
    if (!isFromGame && this.#own.delete(name)) await forgetFolder(this.#game, name);
  }

  /**
   * @param {string} name
   * @param {Values} values
   */
  configure(name, values) {
    this.#runner.configure(name, values);
    this.#await(name, { isConfigured: true });
  }

  /** @param {Listing} module */
  reset({ name, settings }) {
    this.configure(name, Object.fromEntries(settings.map((setting) => [setting.key, setting.default])));
  }

  /** Keeps what has begun to run, and forgets what has failed. Call it after each frame. */
  follow() {
    if (this.#requests.size === 0) return;
    const listed = this.#runner.list();
    for (const [name, { folder, isConfigured }] of this.#requests) {
      const module = listed.find((other) => other.name === name);
      if (module?.state === "starting" || module?.state === "reloading") continue;
      this.#requests.delete(name);
      if (module?.state === "running") {
        if (module.isReflex) this.#saved.write({ reflex: { name, isFromGame: module.isFromGame } });
        if (isConfigured) this.#keepSettings(module);
        if (folder && !module.reason) this.#keepFolder(module, folder); // With a reason, it is the old version that runs.
      } else if (module && folder) {
        this.#own.set(name, { isReflex: module.isReflex, folder }); // Start tries it again, in this visit only.
      }
    }
  }

  /**
   * @param {string} name
   * @param {{folder?: Folder, isConfigured?: boolean}} request
   */
  #await(name, request) {
    this.#requests.set(name, { ...this.#requests.get(name), ...request });
  }

  /**
   * @param {Listing} module
   * @param {Folder} folder
   */
  #keepFolder({ name, isReflex }, folder) {
    this.#own.set(name, { isReflex, folder });
    this.#attempt(`${name} is not kept for the next visit`, () => keepFolder({ game: this.#game, name, isReflex, folder }));
  }

  /**
   * A setting that is at its default is left out, and so follows a later version's default.
   * @param {Listing} module
   */
  #keepSettings(module) {
    const changed = module.settings.filter((setting) => JSON.stringify(setting.value) !== JSON.stringify(setting.default));
    const settings = { ...this.#saved.read().settings, [module.name]: Object.fromEntries(changed.map(({ key, value }) => [key, value])) };
    this.#saved.write({ settings });
    this.#runner.recall(settings);
  }

  /**
   * @template T
   * @param {string} consequence
   * @param {() => T} work
   */
  async #attempt(consequence, work) {
    try {
      return await work();
    } catch (thrown) {
      this.#complain(`${consequence}: ${explain(thrown)}`);
      return undefined;
    }
  }
}
