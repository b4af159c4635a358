import { arrange, make, setText } from "./dom.js";
import { blank } from "./pictures.js";

/**
 * @typedef {import("./pictures.js").Pictures} Pictures
 * @typedef {(kind: "click" | "focus" | "type", element: number, value?: string) => void} Report
 */

/** One element of a module's UI, as DOM that is changed in place. */
export class ElementView {
  node = make("div", { className: "tw-element" });
  /** @type {HTMLInputElement | undefined} a text field's */
  input;

  #label = make("span", { className: "tw-text" });
  #background = new PictureView("tw-backdrop");
  #texture;
  #css = "";

  /**
   * @param {number} id
   * @param {string} kind
   * @param {Report} report
   */
  constructor(id, kind, report) {
    Object.assign(this.node.dataset, { id, kind });
    this.#texture = new PictureView(kind === "Image" ? "tw-picture" : "tw-backdrop");
    if (kind !== "TextField") return;
    const input = (this.input = make("input", { type: "text", autocomplete: "off", spellcheck: false }));
    input.oninput = () => report("type", id, input.value);
    input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && report("type", id, `${input.value}\n`));
    input.onfocus = () => report("focus", id);
    input.onblur = () => document.activeElement !== input && report("focus", 0); // it stays so while the player is in another window
  }

  /**
   * @param {import("./output.js").ElementData} data
   * @param {Element[]} children
   * @param {Pictures} pictures
   */
  update([, kind, name, text, value, isClickable, css, texture, background], children, pictures) {
    const { node, input } = this;
    if (css !== this.#css) node.style.cssText = this.#css = css;
    node.dataset.name = name;
    node.classList.toggle("tw-clickable", isClickable);
    node.role = isClickable && !input ? "button" : null; // Whatever can be clicked is also reached by Tab.
    if (node.role) node.tabIndex = 0;
    else node.removeAttribute("tabindex");
    setText(this.#label, text);
    if (input) input.ariaLabel = text;
    if (input && input.value !== value) input.value = value;
    const parts = [this.#background.show(background, pictures), this.#texture.show(texture, pictures), text ? this.#label : undefined, input];
    arrange(node, [...parts.filter((part) => part !== undefined), ...children]);
  }

  /** The pictures of cameras, which change in every frame. */
  get livePictures() {
    return [this.#background, this.#texture].filter((picture) => picture.isLive);
  }
}

/** An image as an img, or a camera's picture as a canvas. */
export class PictureView {
  /** @type {HTMLImageElement | HTMLCanvasElement | undefined} */
  #node;
  #asset = 0;
  #className;

  /** @param {string} className */
  constructor(className) {
    this.#className = className;
  }

  get isLive() {
    return this.#node instanceof HTMLCanvasElement;
  }

  /**
   * @param {number} asset 0 for none
   * @param {Pictures} pictures
   */
  show(asset, pictures) {
    if (asset !== this.#asset) {
      const [src, className] = [pictures.urlOf(asset), this.#className];
      this.#asset = asset;
      if (asset === 0) this.#node = undefined;
      else this.#node = src ? make("img", { className, src, alt: "", draggable: false }) : make("canvas", { className });
    }
    return this.#node;
  }

  /** @param {Pictures} pictures */
  redraw(pictures) {
    const picture = pictures.get(this.#asset);
    if (picture && this.#node instanceof HTMLCanvasElement) blank(this.#node, picture.width, picture.height).drawImage(picture, 0, 0);
  }
}
