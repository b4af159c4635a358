import { forgetFolder, keepFolder, keptFolders } from "./folders.js";
import { explain } from "./storage.js";

/**
 * @typedef {import("./runner.js").Listing} Listing
 * @typedef {import("./runner.js").Values} Values
 *
 * @typedef {object} Saved
 * @property {{name: string, isFromGame: boolean}} [reflex] the chosen Reflex module
 * @property {Record<string, Values>} [settings] by module
 */

/** Does what the player asks of the modules, and does it again at the next visit to the game. */
export class Choices {
  #runner;
  #game;
  #key;
  #complain;
  /** @type {Map<string, import("./runner.js").Folder>} by their modules' names */
  #folders = new Map();

  /**
   * @param {import("./runner.js").Runner} runner
   * @param {string} game
   * @param {(trouble: string) => void} complain
   */
  constructor(runner, game, complain) {
    this.#runner = runner;
    this.#game = game;
    this.#key = `tickwire/modules/${game}`;
    this.#complain = complain;
  }

  /** Must come before the first frame, in which the game's modules start to download. It never fails. */
  async restore() {
    const { reflex, settings = {} } = this.#read();
    await this.#attempt("The saved settings are not used", () => this.#runner.recall(settings));
    await this.#attempt("The chosen module is not started", () => reflex?.isFromGame && this.#runner.choose(reflex.name));
    for (const { name, isReflex, folder } of (await this.#attempt("Your own modules are not started", () => keptFolders(this.#game))) ?? []) {
      const isWanted = !isReflex || (reflex?.name === name && !reflex.isFromGame);
      await this.#attempt(`${name} is not started`, () => (isWanted ? this.#start(folder) : forgetFolder(this.#game, name)));
    }
  }

  list() {
    return this.#runner.list();
  }

  /** @param {Listing} module one that is offered, or has ended */
  async start({ name, isFromGame, isReflex }) {
    const folder = this.#folders.get(name);
    if (isFromGame && isReflex) {
      this.#runner.choose(name);
      this.#save({ reflex: { name, isFromGame } });
    } else if (folder) {
      await this.load(folder);
    } else {
      this.#runner.configure(name, {});
    }
  }

  /** @param {import("./runner.js").Folder} folder */
  async load(folder) {
    const module = this.#start(folder);
    if (!module) return;
    if (module.isReflex) this.#save({ reflex: { name: module.name, isFromGame: false } });
    await this.#attempt(`${module.name} is not kept for the next visit`, () => keepFolder({ game: this.#game, ...module, folder }));
  }

  /** @param {string} name */
  async remove(name) {
    this.#runner.remove(name);
    if (this.#read().reflex?.name === name) this.#save({ reflex: undefined });
    if (this.#folders.delete(name)) await forgetFolder(this.#game, name);
  }

  /**
   * @param {string} name
   * @param {Values} values
   */
  configure(name, values) {
    this.#runner.configure(name, values);
    this.#saveSettings(name, { ...this.#read().settings?.[name], ...values });
  }

  /** @param {Listing} module */
  reset({ name, settings }) {
    this.#runner.configure(name, Object.fromEntries(settings.map((setting) => [setting.key, setting.default])));
    this.#saveSettings(name, {});
  }

  /** @param {import("./runner.js").Folder} folder */
  #start(folder) {
    const module = this.#runner.load(folder);
    if (module) this.#folders.set(module.name, folder);
    return module;
  }

  /**
   * @param {string} name
   * @param {Values} values
   */
  #saveSettings(name, values) {
    const settings = { ...this.#read().settings, [name]: values };
    this.#save({ settings });
    this.#runner.recall(settings);
  }

  /**
   * Reads afresh, since another tab may have written.
   * @returns {Saved}
   */
  #read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "{}") ?? {};
    } catch (thrown) {
      this.#complain(`The saved choices cannot be read: ${explain(thrown)}`);
      return {};
    }
  }

  /** @param {Saved} changes */
  #save(changes) {
    this.#attempt("This is not kept for the next visit", () => localStorage.setItem(this.#key, JSON.stringify({ ...this.#read(), ...changes })));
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
