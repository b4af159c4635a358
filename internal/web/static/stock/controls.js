// The modules' actions, as a pad and buttons on a touch screen and as a legend of keys elsewhere.

import { element } from "../host/dom.js";

/**
 * @typedef {{module: string, name: string, path: string}} Action
 * @typedef {(path: string, isDown: boolean) => void} Press
 */

const DIRECTIONS = ["up", "left", "down", "right"];
/** The keys that make a pad, in the order of DIRECTIONS. */
const PAD_KEYS = [["upArrow", "leftArrow", "downArrow", "rightArrow"], ["w", "a", "s", "d"]];
const KEY_CAPS = new Map(Object.entries({
  uparrow: "↑", leftarrow: "←", downarrow: "↓", rightarrow: "→", leftbutton: "Click", rightbutton: "Right click", middlebutton: "Middle click",
}));
/** In the middle of a pad, no direction is held. */
const DEAD_PIXELS = 14;
/** The cosine of 55 degrees, which leaves each diagonal 20: a thumb should not hit one by chance. */
const SECTOR = 0.57;

export class Controls {
  #container;
  #press;
  #layout = "";
  /** @type {Key[]} */
  #keys = [];
  /** @type {Pad | undefined} */
  #swiped;

  /**
   * @param {HTMLElement} container
   * @param {Press} press
   */
  constructor(container, press) {
    this.#container = container;
    this.#press = press;
  }

  /** @param {Action[]} actions */
  show(actions) {
    const layout = JSON.stringify(actions);
    if (layout === this.#layout) return;
    this.#layout = layout;
    for (const key of this.#keys) key.hold(false);
    this.#keys = actions
      .filter(({ path }, index) => path && actions.findIndex((action) => action.path === path) === index)
      .map((action) => new Key(action, this.#press));
    const pads = PAD_KEYS.map((names) => names.map((name) => this.#keys.find((key) => key.name === name.toLowerCase())))
      .filter((keys) => keys.filter(Boolean).length >= 2)
      .map((keys) => new Pad(keys));
    const others = this.#keys.filter((key) => !pads.some((pad) => pad.keys.includes(key)));
    // Where the mouse has a job, a finger on the world does that.
    this.#swiped = actions.some(({ path }) => /^<mouse>/i.test(path)) ? undefined : pads[0];
    this.#container.replaceChildren(
      ...pads.map((pad) => pad.element),
      element("div", "buttons", ...others.map(buttonFor)),
      element("div", "legend", ...pads.map((pad) => legendRow(pad.keys, "Move")), ...others.map((key) => legendRow([key], key.action.name))),
    );
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  swipe(dx, dy) {
    if (Math.abs(dx) > Math.abs(dy)) this.#swiped?.point(dx, 0);
    else this.#swiped?.point(0, dy);
  }
}

class Key {
  /** @type {HTMLElement | undefined} lights up while it is held */
  element;
  #isHeld = false;
  #press;

  /**
   * @param {Action} action
   * @param {Press} press
   */
  constructor(action, press) {
    this.action = action;
    this.name = action.path.replace(/^.*\//, "").toLowerCase();
    this.#press = press;
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    this.element?.classList.toggle("held", isHeld);
    this.#press(this.action.path, isHeld);
  }
}

class Pad {
  element = element("div", "pad");

  /** @param {(Key | undefined)[]} keys in the order of DIRECTIONS */
  constructor(keys) {
    this.keys = keys;
    keys.forEach((key, index) => key && this.element.append((key.element = element("i", DIRECTIONS[index]))));
    trackFinger(this.element, (finger) => {
      const { x, y, width, height } = this.element.getBoundingClientRect();
      if (finger) this.point(finger.x - x - width / 2, finger.y - y - height / 2);
      else this.point(0, 0);
    });
  }

  /**
   * @param {number} dx pixels from the middle
   * @param {number} dy
   */
  point(dx, dy) {
    const length = Math.hypot(dx, dy);
    [-dy, -dx, dy, dx].forEach((along, index) => this.keys[index]?.hold(length > DEAD_PIXELS && along > SECTOR * length));
  }
}

/** @param {Key} key */
function buttonFor(key) {
  key.element = element("button", "", key.action.name);
  trackFinger(key.element, (finger) => key.hold(finger !== undefined));
  return key.element;
}

/**
 * @param {(Key | undefined)[]} keys
 * @param {string} meaning
 */
function legendRow(keys, meaning) {
  const caps = keys.flatMap((key) => (key ? [KEY_CAPS.get(key.name) ?? key.name.toUpperCase()] : []));
  return element("div", "", ...caps.map((cap) => element("kbd", "", cap)), element("span", "", meaning));
}

/**
 * @param {HTMLElement} control
 * @param {(finger?: PointerEvent) => void} hear without a finger once that has lifted
 */
function trackFinger(control, hear) {
  control.onpointerdown = (event) => {
    event.preventDefault();
    control.setPointerCapture(event.pointerId);
    hear(event);
  };
  control.onpointermove = (event) => control.hasPointerCapture(event.pointerId) && hear(event);
  control.onpointerup = control.onpointercancel = () => hear();
  control.oncontextmenu = (event) => event.preventDefault();
}
