import { arrange, make, setText } from "./dom.js";
import { blank } from "./pictures.js";

/**
 * @typedef {import("./pictures.js").Pictures} Pictures
 * @typedef {{value?: string, width?: number, height?: number, top?: number, limit?: number}} Details
 * @typedef {(kind: "click" | "focus" | "type" | "hover" | "press" | "resize" | "scroll", element: number, details?: Details) => void} Report
 */

/** One element of a module's UI, as DOM that is changed in place. */
export class ElementView {
  node = make("div", { className: "tw-element" });
  /** @type {HTMLInputElement | undefined} a text field's */
  input;
  /** @type {Scroller | undefined} a scroll view's */
  scroller;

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
    if (kind === "ScrollView") this.scroller = new Scroller(this.node, (details) => report("scroll", id, details));
    if (kind !== "TextField") return;
    const input = (this.input = make("input", { type: "text", autocomplete: "off", spellcheck: false }));
    input.oninput = () => report("type", id, { value: input.value });
    input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && report("type", id, { value: `${input.value}\n` }));
    input.onfocus = () => report("focus", id);
    input.onblur = () => document.activeElement !== input && report("focus", 0); // it stays so while the player is in another window
  }

  /**
   * @param {import("./output.js").ElementData} data
   * @param {Element[]} children
   * @param {Pictures} pictures
   */
  update([, , name, text, value, isClickable, css, texture, background, , scroll], children, pictures) {
    const { node, input } = this;
    if (css !== this.#css) node.style.cssText = this.#css = css;
    if (this.scroller && scroll) this.scroller.wish = scroll;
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

/** Scrolls an element as its script asks, and reports how far it is scrolled. */
class Scroller {
  /** @type {import("./output.js").ScrollData} */
  wish = [0, 0, false];
  #served = 0;
  #limit = 0;
  #node;
  #report;

  /** @param {HTMLElement} node @param {(details: Details) => void} report */
  constructor(node, report) {
    this.#node = node;
    this.#report = report;
    node.onscroll = () => this.settle();
  }

  /** Call this once the element is in the page, whenever its content or size may have changed. */
  settle() {
    const node = this.#node;
    const [request, top, followsEnd] = this.wish;
    const limit = node.scrollHeight - node.clientHeight;
    if (request !== this.#served) node.scrollTop = Math.min(top, limit);
    else if (followsEnd && limit > this.#limit) node.scrollTop = limit;
    [this.#served, this.#limit] = [request, limit];
    this.#report({ top: Math.round(node.scrollTop), limit });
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
