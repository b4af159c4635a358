// Modules' UXML windows.

import { arrange, make, setText } from "./dom.js";
import { ElementView } from "./element.js";

/**
 * @typedef {import("./pictures.js").Pictures} Pictures
 * @typedef {{kind: string, panel: number, element: number} & import("./element.js").Details} Gesture
 */

export class Windows {
  node = make("div", { className: "tw-layer" });
  /** @type {Map<number, PanelView>} */
  #panels = new Map();
  /** @type {Gesture[]} */
  #gestures = [];
  #pictures;

  /** @param {Pictures} pictures */
  constructor(pictures) {
    this.#pictures = pictures;
  }

  /** Returns what the player has done since the last call. */
  takeGestures() {
    return this.#gestures.splice(0);
  }

  /** @param {import("./output.js").PanelData[]} panels */
  show(panels) {
    for (const [number, panel] of this.#panels) {
      if (!panels.some(([shown]) => shown === number)) panel.close();
    }
    this.#panels = new Map(panels.map(([number]) => [number, this.#panels.get(number) ?? this.#newPanel(number)]));
    arrange(this.node, [...this.#panels.values()].map((panel) => panel.node));
    for (const [number, focused, windows] of panels) this.#panels.get(number)?.update(focused, windows);
  }

  redrawCameras() {
    for (const panel of this.#panels.values()) {
      for (const picture of panel.livePictures) picture.redraw(this.#pictures);
    }
  }

  /** @param {number} panel */
  #newPanel(panel) {
    return new PanelView(this.#pictures, (kind, element, details) => this.#gestures.push({ kind, panel, element, ...details }));
  }
}

/** Returns the id of the innermost element that a node is part of, or 0. @param {EventTarget | null} target */
function idAt(target) {
  const element = target instanceof Element && target.closest(".tw-element");
  return element instanceof HTMLElement ? Number(element.dataset.id) : 0;
}

/** The windows of one module. */
class PanelView {
  node = make("div", { className: "tw-layer" });
  /** @type {import("./element.js").PictureView[]} */
  livePictures = [];

  /** @type {Map<number, ElementView>} */
  #views = new Map();
  /** @type {WeakMap<ElementView, {frame: HTMLElement, bar: HTMLElement}>} by their roots */
  #frames = new WeakMap();
  #sizes = new ResizeObserver((entries) => entries.forEach((entry) => this.#resized(entry)));
  #focused = 0;
  #pictures;
  #report;

  /**
   * @param {Pictures} pictures
   * @param {import("./element.js").Report} report
   */
  constructor(pictures, report) {
    this.#pictures = pictures;
    this.#report = report;
    this.node.onclick = (event) => this.#click(event);
    this.node.onpointerdown = ({ target }) => report("press", idAt(target));
    this.node.onpointerover = ({ target }) => report("hover", idAt(target));
    this.node.onpointerleave = () => report("hover", 0);
    this.node.onkeydown = (event) => {
      if (!(event.target instanceof HTMLInputElement) && (event.key === "Enter" || event.key === " ")) this.#click(event);
    };
  }

  /**
   * @param {number} focused
   * @param {import("./output.js").WindowData[] | null} windows null if they have not changed
   */
  update(focused, windows) {
    if (windows) {
      const old = this.#views;
      this.#views = new Map();
      arrange(this.node, windows.map((window) => this.#window(window, old)));
      this.livePictures = [...this.#views.values()].flatMap((view) => view.livePictures);
      for (const [id, view] of old) if (!this.#views.has(id)) this.#sizes.unobserve(view.node);
      for (const [id, view] of this.#views) {
        if (!old.has(id)) this.#sizes.observe(view.node, { box: "border-box" });
        view.scroller?.settle();
      }
    }
    if (focused !== this.#focused) {
      if (focused) this.#views.get(focused)?.input?.focus();
      else this.#views.get(this.#focused)?.input?.blur();
      this.#focused = focused;
    }
  }

  close() {
    this.#sizes.disconnect();
  }

  /** @param {Event} event */
  #click({ target }) {
    if (idAt(target)) this.#report("click", idAt(target));
  }

  /** @param {ResizeObserverEntry} entry */
  #resized({ target, borderBoxSize: [size] }) {
    this.#report("resize", idAt(target), { width: size.inlineSize, height: size.blockSize });
    this.#views.get(idAt(target))?.scroller?.settle();
  }

  /**
   * @param {import("./output.js").WindowData} data
   * @param {Map<number, ElementView>} old
   */
  #window([title, css, isOverlay, isInteractive, rootData], old) {
    const root = this.#element(rootData, old);
    const { frame, bar } = this.#frames.get(root) ?? { frame: make("div"), bar: make("div", { className: "tw-title" }) };
    this.#frames.set(root, { frame, bar });
    frame.className = isOverlay ? "tw-layer tw-overlay" : "tw-window";
    frame.classList.toggle("tw-interactive", isInteractive);
    frame.style.cssText = css;
    setText(bar, title);
    arrange(frame, isOverlay || !title ? [root.node] : [bar, root.node]);
    return frame;
  }

  /**
   * @param {import("./output.js").ElementData} data
   * @param {Map<number, ElementView>} old
   * @returns {ElementView}
   */
  #element(data, old) {
    const [id, kind, , , , , , , , children] = data;
    const view = old.get(id) ?? new ElementView(id, kind, this.#report);
    this.#views.set(id, view);
    view.update(data, children.map((child) => this.#element(child, old).node), this.#pictures);
    return view;
  }
}
