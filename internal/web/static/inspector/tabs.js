import { byId } from "./dom.js";

const TAB_KEY = "tickwire.inspectorTab";

/** The row of tabs. The button of the panel NAME has the id tab-NAME. */
export class Tabs {
  /** @param {string[]} names @param {() => void} onOpen */
  constructor(names, onOpen) {
    this.names = names;
    this.onOpen = onOpen;
    this.current = names.find((name) => name === sessionStorage.getItem(TAB_KEY)) ?? names[0];
    names.forEach((name, i) => {
      byId(`tab-${name}`).addEventListener("click", () => this.open(name));
      byId(`tab-${name}`).addEventListener("keydown", (event) => {
        const move = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
        if (move) this.open(names[(i + move) % names.length], true);
      });
    });
    this.#show();
  }

  /** @param {string} name @param {boolean} takeFocus */
  open(name, takeFocus = false) {
    this.current = name;
    sessionStorage.setItem(TAB_KEY, name);
    this.#show();
    if (takeFocus) byId(`tab-${name}`).focus();
    this.onOpen();
  }

  #show() {
    for (const name of this.names) {
      const isOpen = name === this.current;
      byId(`tab-${name}`).ariaSelected = String(isOpen);
      byId(`tab-${name}`).tabIndex = isOpen ? 0 : -1;
      byId(name).classList.toggle("shown", isOpen);
    }
  }
}
