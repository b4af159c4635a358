import { make, setText } from "./dom.js";
import { settingRow } from "./settings.js";

/**
 * @typedef {import("./runner.js").Listing} Listing
 * @typedef {(request: (choices: import("./choices.js").Choices) => unknown) => void} Ask
 */

/** One module in the list. It is changed in place, so that an edit in progress lasts. */
export class Card {
  #state = make("span", { className: "tw-state" });
  #facts = make("p", { className: "tw-facts" });
  #description = make("p");
  #reason = make("p");
  #settings = make("div");
  #start = make("button", { className: "tw-start" }, "Start");
  #remove = make("button", { className: "tw-remove" });
  #reset = make("button", { className: "tw-reset" }, "Reset settings");
  /** @type {(ReturnType<typeof settingRow> & {shown?: string})[]} */
  #rows = [];
  #rowsMadeFor = "";
  #ask;

  /**
   * @param {string} name
   * @param {Ask} ask
   */
  constructor(name, ask) {
    this.#ask = ask;
    this.node = make("section", { className: "tw-card" },
      make("header", {}, make("h3", {}, name), this.#state), this.#facts, this.#description, this.#reason, this.#settings,
      make("footer", {}, this.#start, this.#remove, this.#reset));
    this.node.dataset.name = name;
  }

  /** @param {Listing} module */
  show(module) {
    const { state, isFromGame, isReflex } = module;
    this.node.dataset.state = state;
    setText(this.#state, state);
    setText(this.#facts, [isFromGame ? "From the game" : "Your own", isReflex && "Reflex", module.version].filter(Boolean).join(" · "));
    setText(this.#description, module.description);
    setText(this.#reason, [module.reason, module.problem].filter(Boolean).join("\n"));
    this.#reason.className = module.isAtFault || module.problem ? "tw-trouble" : "tw-facts";
    setText(this.#remove, isFromGame ? "Stop" : "Remove");
    this.#start.hidden = !["offered", "refused", "stopped"].includes(state);
    this.#remove.hidden = state === "offered" || (isFromGame && !isReflex);
    this.#reset.hidden = module.settings.every((setting) => JSON.stringify(setting.value) === JSON.stringify(setting.default));
    this.#start.onclick = () => this.#ask((choices) => choices.start(module));
    this.#remove.onclick = () => this.#ask((choices) => choices.remove(module));
    this.#reset.onclick = () => this.#ask((choices) => choices.reset(module));
    this.#makeRows(module);
    this.#rows.forEach((row, i) => {
      const { value } = module.settings[i];
      if (row.shown !== JSON.stringify(value)) row.show(value);
      row.shown = JSON.stringify(value);
    });
  }

  /** @param {Listing} module */
  #makeRows({ name, settings }) {
    const shape = JSON.stringify(settings.map((setting) => ({ ...setting, value: undefined })));
    if (shape === this.#rowsMadeFor) return;
    this.#rowsMadeFor = shape;
    this.#rows = settings.map((setting, i) => settingRow(setting, (value) => {
      this.#rows[i].shown = undefined; // the module may keep its old value, and the editor must then go back to it
      this.#ask((choices) => choices.configure(name, { [setting.key]: value }));
    }));
    this.#settings.replaceChildren(...this.#rows.map((row) => row.node));
  }
}
