// Updates the page in place, so that focus, scroll and selected text outlast a refresh.
// Text only ever enters it through textContent.

import { element, setText } from "../host/dom.js";

/** The value of a chosen option whose own value has come to mean something else. */
export const GONE = "gone";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function control(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return control(id, HTMLElement);
}

/** Sets the text of an element's first children. @param {Element} parent @param {string[]} texts */
export function setTexts(parent, ...texts) {
  texts.forEach((text, i) => setText(parent.children[i], text));
}

/** Makes a table row with a cell for each class name. @param {string[]} classNames */
export function tableRow(...classNames) {
  return element("tr", "", ...classNames.map((name) => element("td", name)));
}

/**
 * Gives parent one child for each item. A child stays for as long as its key does.
 * @template T
 * @template {HTMLElement} E
 * @param {Element} parent
 * @param {T[]} items
 * @param {{key: (item: T) => string | number, make: (item: T) => E, fill: (child: E, item: T) => void}} how
 */
export function showList(parent, items, { key, make, fill }) {
  const keys = items.map((item) => String(key(item)));
  const wanted = new Set(keys);
  /** @type {Map<string, E>} */
  const kept = new Map();
  for (const child of /** @type {E[]} */ ([...parent.children])) {
    const childKey = child.dataset.key ?? "";
    if (wanted.has(childKey)) kept.set(childKey, child);
    else child.remove();
  }
  let next = parent.firstElementChild;
  items.forEach((item, i) => {
    const child = kept.get(keys[i]) ?? make(item);
    child.dataset.key = keys[i];
    fill(child, item);
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  });
}

/**
 * Gives a select its options. The chosen one stays even if it has gone, so that a
 * choice never turns into another behind the user's back.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options each a value and a label
 * @param {string} chosen
 */
export function showOptions(select, options, chosen = select.value) {
  const isGone = chosen !== "" && !options.some(([value]) => value === chosen);
  const lastLabel = [...select.options].find(({ value }) => value === chosen)?.text.replace(/ \(gone\)$/, "") ?? chosen;
  showList(select, isGone ? [...options, [chosen, `${lastLabel} (gone)`]] : options, {
    key: ([value]) => value,
    make: ([value]) => new Option("", value),
    fill: (option, [, label]) => setText(option, label),
  });
  if (chosen !== "" && select.value !== chosen) select.value = chosen;
}

/** Parts the chosen option from its value, which another option may then have. @param {HTMLSelectElement} select */
export function markChoiceGone(select) {
  const [option] = select.selectedOptions;
  if (option?.value) option.value = option.dataset.key = GONE;
}

/** Draws a share of 1 as a bar in a cell. @param {Element} cell @param {number} share @param {string} color */
export function showShare(cell, share, color = "") {
  const bar = cell.querySelector("div") ?? cell.appendChild(element("div", "bar"));
  bar.style.width = `${(share || 0) * 100}%`;
  bar.style.background = color;
  bar.title = `${Math.round((share || 0) * 100)}%`;
}
