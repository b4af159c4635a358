import { ModuleHost } from "../host/host.js";
import { Controls } from "./controls.js";
import { Director } from "./director.js";
import { byId } from "./dom.js";
import { hearGestures } from "./gestures.js";
import { Painter } from "./painter.js";
import { Scene } from "./scene.js";

/** The canvas and its frames: the world, with the modules' drawings over it. */
export class Stage {
  /** @type {{scene: Scene, director: Director} | undefined} while a client is in a room */
  showing;
  /** How many objects the last frame had in view. */
  painted = 0;

  #canvas = /** @type {HTMLCanvasElement} */ (byId("world"));
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d", { alpha: false }));
  #controls = new Controls(byId("controls"), (path, isDown) => this.host.press(path, isDown));
  #time = 0;

  constructor() {
    this.host = new ModuleHost({
      canvas: this.#canvas,
      container: byId("modules"),
      view: () => this.showing?.director.camera ?? { x: 0, y: 0, z: 0, size: 10 },
      drawWorld: (context, camera, width, height) => this.#paint(context, camera, width, height),
    });
    hearGestures(this.#canvas, {
      zoom: (factor) => this.showing?.director.zoomBy(factor),
      swipe: (dx, dy) => this.#controls.swipe(dx, dy),
    });
    requestAnimationFrame(this.#frame);
  }

  /**
   * Draws what a client sees, until that closes.
   * @param {import("../../../../js/src/client.js").Client} client
   * @param {import("./scene.js").Game} game
   */
  show(client, game) {
    const enterRoom = () => {
      this.showing?.scene.close();
      const scene = new Scene(client, { ...game, ...game.kinds?.[client.kind] });
      this.showing = { scene, director: new Director(scene) };
    };
    enterRoom();
    client.onMove(enterRoom);
    client.onClose(() => {
      this.showing = undefined;
      this.#controls.show([]);
    });
  }

  /** @param {number} time */
  #frame = (time) => {
    requestAnimationFrame(this.#frame);
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.showing || width === 0 || height === 0) return;
    this.#time = time;
    this.#fit(width, height);
    this.showing.scene.advance(time);
    this.showing.director.advance(time, width, height);
    const { camera, actions } = this.host.frame();
    this.painted = this.#paint(this.#context, camera, width, height);
    this.host.draw(this.#context);
    this.#controls.show(actions);
  };

  /**
   * Gives the canvas the screen's own pixels, and lets it be drawn on in CSS pixels.
   * @param {number} width
   * @param {number} height
   */
  #fit(width, height) {
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (this.#canvas.width !== across || this.#canvas.height !== down) Object.assign(this.#canvas, { width: across, height: down });
    this.#context.setTransform(across / width, 0, 0, down / height, 0, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./director.js").Camera} camera
   * @param {number} width
   * @param {number} height
   */
  #paint(context, camera, width, height) {
    if (!this.showing) return 0;
    const { scene, director } = this.showing;
    return new Painter(context, width, height).paint(scene, director.steady(camera, this.#time), this.#time);
  }
}
