import { readGamepads } from "./gamepads.js";
import { BUTTON_PATHS, pathOfKey } from "./keys.js";

const FIELDS = "input:not([type=checkbox], [type=color]), select, textarea, [contenteditable]";
const BUTTONS = "button, input, a[href], summary, [role=button]";
/** Keys that would scroll the page, go back or start a search. */
const DISTURBING = /^(.|Arrow.+|Page.+|Home|End|Backspace)$/;
/** Keys that stay the browser's even if a module binds them. */
const RESERVED = /^F(5|11|12)$/;

/** The keyboard, the mouse, gamepads, and a finger on the canvas. */
export class Controls {
  /** @type {import("./output.js").Action[]} the enabled ones */
  actions = [];

  #canvas;
  #onAction;
  /** @type {Map<string, string[]>} the paths that each key, button or finger holds down */
  #held = new Map();
  /** @type {{path: string, down: boolean}[]} */
  #changes = [];
  #mouse = { mouseX: 0, mouseY: 0 };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onAction hears that the key or button of an action has gone down or up
   */
  constructor(canvas, onAction) {
    this.#canvas = canvas;
    this.#onAction = onAction;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#keyUp(event), true);
    addEventListener("blur", () => this.releaseAll());
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.#point(event), true);
    }
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: true });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("mouseup", (event) => {
      if (event.button > 2 && this.#isBound(BUTTON_PATHS[event.button])) event.preventDefault(); // or the browser goes back
    });
  }

  /** Returns what has happened since the last call, as a frontend.Input. */
  take() {
    const gamepad = readGamepads();
    if (gamepad) this.#hold("gamepad", gamepad.buttons);
    return { keys: this.#changes.splice(0), ...this.#mouse, gamepad: gamepad?.axes, typing: document.activeElement?.matches(FIELDS) ?? false };
  }

  /**
   * @param {string} path
   * @param {boolean} isDown
   */
  press(path, isDown) {
    this.#hold(`pressed ${path}`, isDown ? [path.toLowerCase()] : []);
  }

  /** A page that has lost the focus will not hear the keys come up. */
  releaseAll() {
    for (const source of [...this.#held.keys()]) this.#hold(source, []);
  }

  /**
   * A path is down while any source holds it.
   * @param {string} source
   * @param {string[]} paths all that it holds now
   */
  #hold(source, paths) {
    const before = new Set([...this.#held.values()].flat());
    if (paths.length > 0) this.#held.set(source, paths);
    else this.#held.delete(source);
    const after = new Set([...this.#held.values()].flat());
    for (const path of new Set([...before, ...after])) {
      if (before.has(path) === after.has(path)) continue;
      this.#changes.push({ path, down: after.has(path) });
      if (this.#isBound(path)) queueMicrotask(this.#onAction);
    }
  }

  /** @param {string} path */
  #isBound(path) {
    return this.actions.some((action) => action.path.toLowerCase() === path);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const isOn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.matches(selector);
    if (isOn(FIELDS) && event.key === "Escape") dropFocus();
    if (!event.code || isOn(FIELDS) || (isOn(BUTTONS) && (event.key === " " || event.key === "Enter"))) return;
    const path = pathOfKey(event.code);
    this.#hold(event.code, [path]);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey || RESERVED.test(event.key);
    if (!isShortcut && (DISTURBING.test(event.key) || this.#isBound(path))) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #keyUp(event) {
    if (event.key === "Meta") this.releaseAll(); // macOS tells of no key that comes up under it
    else this.#hold(event.code, []);
  }

  /**
   * Buttons go down on the canvas alone, and come up anywhere.
   * @param {PointerEvent} event
   */
  #point(event) {
    const source = `pointer ${event.pointerId}`;
    const isPress = event.type === "pointerdown" && event.target === this.#canvas;
    const isOurs = isPress || this.#held.has(source);
    if (isPress) dropFocus();
    if (event.type !== "pointercancel" && (isOurs || event.pointerType === "mouse")) {
      const { left, top } = this.#canvas.getBoundingClientRect();
      this.#mouse = { mouseX: event.clientX - left, mouseY: event.clientY - top };
    }
    if (isOurs) this.#hold(source, BUTTON_PATHS.filter((_, bit) => event.buttons & (1 << bit)));
  }

  /** @param {WheelEvent} event */
  #scroll({ deltaY }) {
    if (deltaY === 0) return;
    this.#hold("wheel", ["", "/y", deltaY < 0 ? "/up" : "/down"].map((part) => `<mouse>/scroll${part}`));
    this.#hold("wheel", []);
  }
}

/** Gives the keyboard back to the game. */
export function dropFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
