// Reads what modules have done, as the Go type bridge.Page writes it.

import { Tape } from "../../../../js/src/tape.js";

const [LINE, ASSET_ADDED, ASSET_REMOVED, SOUND, FRAME] = [0, 1, 2, 3, 4];

/**
 * @typedef {{x: number, y: number, z: number, size: number}} Camera
 * @typedef {Camera & {width: number, height: number, output: number, isActive: boolean}} ModuleCamera
 * @typedef {{module: string, name: string, path: string}} Action
 * @typedef {[x: number, y: number, width: number, height: number]} Rect
 * @typedef {[kind: number, rect: Rect, clip: Rect, rgba: number, size: number, anchor: number, texture: number, text: string]} Draw
 * @typedef {[id: number, kind: string, name: string, text: string, value: string, isClickable: boolean, css: string,
 *   texture: number, background: number, children: ElementData[], scroll: ScrollData | null]} ElementData
 * @typedef {[request: number, top: number, followsEnd: boolean]} ScrollData
 * @typedef {[title: string, css: string, isOverlay: boolean, isInteractive: boolean, root: ElementData]} WindowData
 * @typedef {[number: number, focused: number, changedWindows: WindowData[] | null]} PanelData
 * @typedef {{plane: string, cameras: ModuleCamera[], actions: Action[], draws: Draw[], panels: PanelData[]}} Frame
 * @typedef {{asset: number, volume: number, pitch: number, place: [number, number, number] | null}} Sound
 *
 * @typedef {object} Audience
 * @property {(line: string) => void} print
 * @property {(asset: number, name: string) => void} addAsset
 * @property {(asset: number) => void} removeAsset
 * @property {(sound: Sound) => void} play
 * @property {(frame: Frame) => void} show
 */

/**
 * @param {Uint8Array} bytes
 * @param {Audience} audience
 */
export function readOutput(bytes, audience) {
  for (const tape = new Tape(bytes); tape.hasMore; ) readItem(tape, audience);
}

/**
 * @param {Tape} tape
 * @param {Audience} audience
 */
function readItem(tape, audience) {
  switch (tape.next()) {
    case LINE:
      return audience.print(tape.next());
    case ASSET_ADDED:
      return audience.addAsset(tape.next(), tape.next());
    case ASSET_REMOVED:
      return audience.removeAsset(tape.next());
    case SOUND:
      return audience.play({ asset: tape.next(), volume: tape.next(), pitch: tape.next(), place: tape.next() });
    case FRAME:
      return audience.show({
        plane: tape.next(), cameras: tape.next().map(cameraOf), actions: tape.next().map(actionOf), draws: tape.next(), panels: tape.next(),
      });
  }
}

/**
 * @param {[number, number, number, number, number, number, number, boolean]} values
 * @returns {ModuleCamera}
 */
function cameraOf([x, y, z, size, width, height, output, isActive]) {
  return { x, y, z, size, width, height, output, isActive };
}

/**
 * @param {string[]} values
 * @returns {Action}
 */
function actionOf([module, name, path]) {
  return { module, name, path };
}
