import { arrange, make, setText } from "./dom.js";
import { Card } from "./card.js";
import { Console } from "./console.js";
import { dropFocus } from "./controls.js";
import { readFolder } from "./folders.js";
import { explain } from "./storage.js";

const REFRESH_MS = 200;

/** A button in the corner, and behind it the list of modules and their console. */
export class Drawer {
  #console = new Console();
  #list = make("div", { className: "tw-cards" });
  #trouble = make("p", { className: "tw-trouble", role: "alert" });
  #picker = make("input", { type: "file", webkitdirectory: true, hidden: true, onchange: () => this.#loadFolder() });
  #modules = make("div", { className: "tw-modules" }, this.#list, this.#trouble, this.#picker,
    make("button", { className: "tw-load", onclick: () => this.#picker.click() }, "Load a module from a folder…"));
  #tabs = [this.#tab("Modules", this.#modules), this.#tab("Console", this.#console.node)];
  #sheet = make("aside", { className: "tw-sheet", ariaLabel: "Modules" },
    make("nav", { role: "tablist" }, ...this.#tabs.map((tab) => tab.button)), ...this.#tabs.map((tab) => tab.page));
  #toggle = make("button", { className: "tw-toggle", title: "Modules and console", onclick: () => this.#setOpen(Boolean(this.#sheet.hidden)) });
  node = make("div", { className: "tw-drawer" }, this.#toggle, this.#sheet);

  /** @type {Map<string, Card>} */
  #cards = new Map();
  /** @type {import("./choices.js").Choices | undefined} */
  #choices;
  /** @type {Promise<unknown> | undefined} */
  #loading;

  constructor() {
    this.#select(this.#modules);
    this.#setOpen(false);
    addEventListener("keydown", (event) => this.#keyDown(event), true);
    setInterval(() => this.#refresh(), REFRESH_MS);
  }

  /** @param {import("./choices.js").Choices | undefined} choices those of the client, if there is one */
  use(choices) {
    this.#choices = choices;
  }

  /** @param {Promise<unknown>} loading the player's requests wait for this, and fail if it does */
  waitFor(loading) {
    this.#loading = loading;
    loading.catch(() => {}); // Until the player asks for something, it is for the page to say why there are no modules.
  }

  /** @param {string} line */
  print(line) {
    this.#console.print(line);
  }

  /** @param {string} trouble */
  complain(trouble) {
    setText(this.#trouble, trouble);
    this.#trouble.scrollIntoView({ block: "nearest" });
    this.print(`[browser] ${trouble}`);
  }

  /**
   * @param {string} name
   * @param {HTMLElement} page
   */
  #tab(name, page) {
    return { page, button: make("button", { name, role: "tab", onclick: () => this.#select(page) }, name) };
  }

  get showsConsole() {
    return !this.#sheet.hidden && !this.#console.node.hidden;
  }

  /** @param {HTMLElement} chosen */
  #select(chosen) {
    for (const { button, page } of this.#tabs) {
      page.hidden = page !== chosen;
      button.ariaSelected = String(page === chosen);
    }
    this.#console.follow();
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#sheet.hidden = !isOpen;
    this.#toggle.ariaExpanded = String(isOpen);
    this.#refresh();
  }

  /**
   * While the drawer is open, Tab and Escape do not reach the game. A field elsewhere keeps its Escape.
   * @param {KeyboardEvent} event
   */
  #keyDown(event) {
    if (this.#sheet.hidden) return;
    const isInside = this.node.contains(document.activeElement);
    const closes = event.key === "Escape" && (isInside || !document.activeElement?.matches("input"));
    if (closes || event.key === "Tab") event.stopPropagation();
    if (closes && isInside) dropFocus();
    if (closes) this.#setOpen(false);
  }

  #refresh() {
    if (document.hidden) return;
    const modules = this.#choices?.list() ?? [];
    this.#toggle.classList.toggle("tw-troubled", modules.some((module) => module.isAtFault || module.problem));
    if (this.#sheet.hidden) return;
    this.#cards = new Map(modules.map(({ name }) => [name, this.#cards.get(name) ?? new Card(name, (request) => this.#ask(request))]));
    for (const module of modules) this.#cards.get(module.name)?.show(module);
    arrange(this.#list, [...this.#cards.values()].map((card) => card.node));
    this.#console.follow();
  }

  #loadFolder() {
    const picked = [...(this.#picker.files ?? [])];
    this.#picker.value = ""; // so that the same folder can be picked again, once it is edited
    if (picked.length > 0) this.#ask(async (choices) => choices.load(await readFolder(picked)));
  }

  /** @param {(choices: import("./choices.js").Choices) => unknown} request */
  async #ask(request) {
    setText(this.#trouble, "");
    try {
      await this.#loading;
      if (!this.#choices) throw new Error("Modules start once you have joined and the page has loaded Lua. Try again then.");
      await request(this.#choices);
    } catch (thrown) {
      this.complain(explain(thrown));
    }
    this.#refresh();
  }
}
