// Runs modules in a page: the browser's side of the Go interface frontend.Host.

import { make } from "./dom.js";
import { Choices } from "./choices.js";
import { Controls, dropFocus } from "./controls.js";
import { Drawer } from "./drawer.js";
import { drawList } from "./imgui.js";
import { readOutput } from "./output.js";
import { Pictures } from "./pictures.js";
import { Runner } from "./runner.js";
import { Sounds } from "./sounds.js";
import { Windows } from "./windows.js";

/** @typedef {import("./output.js").Camera} Camera */

/** A hidden page gets no animation frames. Modules then run this often, so that nothing piles up for them. */
const IDLE_FRAME_MS = 100;

export class ModuleHost {
  #canvas;
  #view;
  #controls;
  #pictures;
  #windows;
  #sounds = new Sounds();
  #drawer = new Drawer();
  /** @type {Runner | undefined} */
  #runner;
  /** @type {Choices | undefined} */
  #choices;
  /** @type {import("./output.js").Frame | undefined} */
  #frame;
  #frameAt = 0;

  /**
   * @param {object} page
   * @param {HTMLCanvasElement} page.canvas for the pointer, and the screen's size
   * @param {HTMLElement} page.container lies over the canvas, and lets the pointer through
   * @param {() => Camera} page.view where the page would look, if no module says otherwise
   * @param {import("./pictures.js").DrawWorld} page.drawWorld for modules' own cameras
   */
  constructor({ canvas, container, view, drawWorld }) {
    this.#canvas = canvas;
    this.#view = view;
    // With prediction, a key that waited for the next frame could miss a tick.
    this.#controls = new Controls(canvas, () => this.#runner?.client.isPredicted && this.#step());
    this.#pictures = new Pictures(drawWorld);
    this.#windows = new Windows(this.#pictures);
    container.append(make("div", { className: "tw-layer tw-host", onclick: returnKeyboard }, this.#windows.node, this.#drawer.node));
    document.addEventListener("visibilitychange", () => document.hidden && this.#hide());
    addEventListener("pagehide", () => this.#runner?.saveStorage());
    setInterval(() => this.#catchUp(), IDLE_FRAME_MS);
  }

  /**
   * Is connect(), with modules, which start once `client.sidecar.ready` resolves. It may be called again once the
   * client has closed.
   * @param {import("../../../../js/src/tickwire.js").ConnectOptions} [options]
   * @returns {Promise<import("../../../../js/src/client.js").Client>}
   */
  async join(options = {}) {
    const [game, runner] = await Promise.all([nameOfGame(options.server), Runner.join(options)]);
    this.#drawer.waitFor(runner.client.sidecar.ready.then(() => {
      const choices = new Choices(runner, game, (trouble) => this.#drawer.complain(trouble));
      this.#use(runner, choices);
      choices.restore();
    }));
    runner.client.onTick(() => this.#catchUp()); // a hidden page's timers are slowed, and its messages are not
    runner.client.onClose(() => this.#runner === runner && this.#use());
    return runner.client;
  }

  /**
   * Runs one frame of the modules.
   * @returns {{camera: Camera, actions: import("./output.js").Action[]}}
   */
  frame() {
    this.#step();
    return { camera: this.#frame?.cameras[0] ?? this.#view(), actions: this.#frame?.actions ?? [] };
  }

  /**
   * Draws the frame over the world.
   * @param {CanvasRenderingContext2D} context in CSS pixels
   */
  draw(context) {
    if (!this.#frame) return;
    const { cameras: [main], draws } = this.#frame;
    if (!main.isActive) context.clearRect(0, 0, main.width, main.height);
    drawList(context, draws, this.#pictures);
    this.#windows.redrawCameras();
  }

  /**
   * @param {string} path as in inputs.json, such as "<Keyboard>/w"
   * @param {boolean} isDown
   */
  press(path, isDown) {
    this.#controls.press(path, isDown);
  }

  /** Returns what is wrong with each module, for a page that shows it over the game. */
  problems() {
    return (this.#choices?.list() ?? []).flatMap(({ name, isAtFault, reason, problem }) =>
      [isAtFault && reason, problem].filter(Boolean).map((text) => `${name}: ${text}`));
  }

  /** @param {string} line */
  print(line) {
    this.#drawer.print(line);
  }

  /**
   * @param {Runner} [runner]
   * @param {Choices} [choices]
   */
  #use(runner, choices) {
    this.#drawer.use(choices);
    this.#runner = runner;
    this.#choices = choices;
    this.#frame = undefined;
    this.#controls.actions = [];
    this.#windows.show([]);
    this.#pictures.clear();
    this.#sounds.clear();
  }

  #hide() {
    this.#controls.releaseAll();
    this.#step();
    this.#runner?.saveStorage();
  }

  #catchUp() {
    if (performance.now() - this.#frameAt >= IDLE_FRAME_MS) this.#step();
  }

  #step() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const input = { ...this.#controls.take(), gestures: this.#windows.takeGestures(), consoleVisible: this.#drawer.showsConsole, width, height };
    const output = this.#runner?.frame({ ...input, view: this.#view() });
    if (output) readOutput(output, this.#audience);
    this.#choices?.follow();
    this.#frameAt = performance.now();
  }

  /** @type {import("./output.js").Audience} */
  #audience = {
    print: (line) => this.print(line),
    addAsset: (asset, name) => {
      const bytes = this.#runner?.takeAsset(asset);
      const keeper = /\.(png|jpe?g)$/i.test(name) ? this.#pictures : this.#sounds;
      if (bytes) keeper.add(asset, bytes, () => this.print(`[browser] ${name} cannot be decoded`));
    },
    removeAsset: (asset) => {
      this.#pictures.remove(asset);
      this.#sounds.remove(asset);
    },
    play: (sound) => void this.#sounds.play(sound, this.#frame),
    show: (frame) => {
      this.#frame = frame;
      this.#controls.actions = frame.actions;
      this.#pictures.aim(frame.cameras);
      this.#windows.show(frame.panels);
    },
  };
}

/**
 * Tells apart the games that one address has served. If the server does not answer, joining will say so.
 * @param {string | URL} server
 * @returns {Promise<string>}
 */
async function nameOfGame(server = import.meta.url) {
  const response = await fetch(new URL("/game", new URL(server, import.meta.url))).catch(() => undefined);
  return response?.ok ? (await response.json()).name : "";
}

/**
 * A clicked button would keep the space bar from the game.
 * @param {MouseEvent} event
 */
function returnKeyboard({ detail: clicks }) {
  if (clicks > 0 && !document.activeElement?.matches("select, [type=text], [type=number], [type=color]")) dropFocus();
}
