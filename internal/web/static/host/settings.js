// An editor for each type of setting in config.json.

import { make } from "./dom.js";

/**
 * @typedef {import("./runner.js").Setting} Setting
 * @typedef {import("./runner.js").Value} Value
 * @typedef {{parts: HTMLElement[], show(value: any): void}} Editor the value is of the setting's type
 * @typedef {(setting: Setting, change: (value: Value) => void) => Editor} MakeEditor
 */

/**
 * @param {Setting} setting
 * @param {(value: Value) => void} change
 * @returns {{node: HTMLElement, show(value: Value): void}}
 */
export function settingRow(setting, change) {
  const label = setting.label || setting.key;
  const { parts, show } = EDITORS[setting.type](setting, change);
  for (const part of parts) part.ariaLabel ??= label;
  const node = make(setting.type === "bool" ? "label" : "div", { className: "tw-setting" }, make("span", {}, label), make("div", {}, ...parts));
  node.dataset.key = setting.key;
  return { node, show };
}

/** @type {MakeEditor} */
function editBool(_, change) {
  const box = make("input", { type: "checkbox", onchange: () => change(box.checked) });
  return { parts: [box], show: (value) => (box.checked = value) };
}

/** @type {MakeEditor} */
function editNumber({ min, max, default: usual }, change) {
  const bounds = { min: String(min ?? ""), max: String(max ?? "") };
  const field = make("input", { type: "number", step: "any", ...bounds });
  const slider = make("input", { type: "range", ...bounds });
  let shown = "";
  field.onchange = () => (Number.isFinite(field.valueAsNumber) ? change(field.valueAsNumber) : (field.value = shown));
  slider.oninput = () => (field.value = slider.value);
  slider.onchange = () => change(slider.valueAsNumber);
  const hasSlider = min !== undefined && max !== undefined && min < max;
  if (hasSlider) slider.step = String(max - min >= 5 && [min, max, usual].every(Number.isInteger) ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50)));
  return { parts: hasSlider ? [slider, field] : [field], show: (value) => (slider.value = field.value = shown = String(value)) };
}

/** @type {MakeEditor} */
function editColor(_, change) {
  const opacity = make("input", { type: "range", min: "0", max: "1", step: "0.01", title: "Opacity", ariaLabel: "Opacity" });
  const picker = make("input", { type: "color" });
  picker.onchange = opacity.onchange = () => {
    const [r, g, b] = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255);
    change({ r, g, b, a: opacity.valueAsNumber });
  };
  return {
    parts: [opacity, picker],
    show({ r, g, b, a }) {
      picker.value = `#${[r, g, b].map((channel) => Math.round(channel * 255).toString(16).padStart(2, "0")).join("")}`;
      opacity.value = String(a);
    },
  };
}

/** @type {MakeEditor} */
function editEnum({ options = [] }, change) {
  const menu = make("select", { onchange: () => change(menu.selectedIndex) }, ...options.map((option) => make("option", {}, option)));
  return { parts: [menu], show: (value) => (menu.selectedIndex = value) };
}

/** @type {MakeEditor} */
function editMask({ options = [] }, change) {
  const onchange = () => change(boxes.reduce((sum, box, bit) => sum + (box.checked ? 2 ** bit : 0), 0));
  /** @type {HTMLInputElement[]} */
  const boxes = options.map((option) => make("input", { type: "checkbox", ariaLabel: option, onchange }));
  return {
    parts: boxes.map((box, bit) => make("label", {}, box, options[bit])),
    show: (value) => boxes.forEach((box, bit) => (box.checked = ((value >>> bit) & 1) === 1)),
  };
}

const EDITORS = { bool: editBool, number: editNumber, color: editColor, enum: editEnum, maskenum: editMask };
