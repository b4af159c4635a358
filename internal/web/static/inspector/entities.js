// The list of entities, with its filters and pages.

import { element, setText } from "../host/dom.js";
import { Refusal } from "./api.js";
import { componentsOf, showDetail, showNoDetail } from "./detail.js";
import { GONE, byId, control, markChoiceGone, setTexts, showList, showOptions, tableRow } from "./dom.js";
import { count, playerName } from "./format.js";

/** @import { Entity, Overview, Page, Player, Room, Shell, Value } from "./types.d.ts" */

const TYPING_MS = 150;
/** A row has space for only so many values of a component. */
const SUMMARY_FIELDS = 3;

/** @param {Shell} shell */
export function entitiesView(shell) {
  const search = control("search", HTMLInputElement);
  const store = control("store", HTMLSelectElement);
  const viewer = control("viewer", HTMLSelectElement);
  const rows = byId("entity-rows");
  /** Where each page up to the one shown begins. */
  let starts = [0];
  let next = 0;
  let selected = 0;
  let typing = 0;

  /** @param {number[]} pageStarts */
  function turnTo(pageStarts) {
    starts = pageStarts;
    next = 0;
    rows.replaceChildren(); // the new rows may be long in coming
    byId("entity-scroll").scrollTop = 0;
    shell.refresh();
  }

  function changeViewer() {
    byId("detail-components").replaceChildren();
    turnTo([0]);
  }

  /**
   * Reads entities as the chosen player is sent them. It gives null if that player or the entity has gone.
   * @template T
   * @param {Room} room @param {string} path @param {Record<string, string>} query
   * @returns {Promise<T | null>}
   */
  async function getAsViewer(room, path, query = {}) {
    if (viewer.value === GONE) return null;
    return room.get(`${path}?${new URLSearchParams({ ...query, player: viewer.value })}`).catch(nullIfGone);
  }

  /** @param {number} id 0 for none */
  function select(id) {
    selected = id;
    markSelected(rows, selected);
    shell.refresh();
  }

  /** @param {Room} room */
  async function updateList(room) {
    const query = { search: search.value, store: store.value, from: String(starts.at(-1)) };
    /** @type {Page} */
    const page = (await getAsViewer(room, "/entities", query)) ?? { entities: [], next: 0 };
    next = page.next;
    showPage(page, starts.length, select);
    markSelected(rows, selected);
  }

  /** @param {Room} room */
  async function updateDetail(room) {
    if (!selected) return showNoDetail(0);
    /** @type {Entity | null} */
    const entity = await getAsViewer(room, `/entities/${selected}`);
    return entity ? showDetail(entity, room.rules, select) : showNoDetail(selected, viewer.value !== "");
  }

  search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(() => turnTo([0]), TYPING_MS);
  });
  store.addEventListener("change", () => turnTo([0]));
  viewer.addEventListener("change", changeViewer);
  byId("previous-page").addEventListener("click", () => starts.length > 1 && turnTo(starts.slice(0, -1)));
  byId("next-page").addEventListener("click", () => next && turnTo([...starts, next]));
  byId("close-detail").addEventListener("click", () => select(0));
  byId("entities").addEventListener("keydown", (event) => event.key === "Escape" && select(0));
  rows.addEventListener("keydown", moveInRows);

  return {
    /** @param {Room} room */
    async update(room) {
      showFilters(room.overview, store, viewer);
      await Promise.all([updateDetail(room), updateList(room)]);
    },
    reset() {
      store.value = viewer.value = "";
      selected = 0;
      changeViewer();
    },
    forgetIds() {
      markChoiceGone(viewer);
      starts = [0];
      selected = 0;
    },
    /** @param {Player} player */
    seeAs(player) {
      showOptions(viewer, viewerOptions([player]), String(player.id)); // the next update fills in the rest
      changeViewer();
    },
  };
}

/** @param {unknown} error */
function nullIfGone(error) {
  if (error instanceof Refusal && error.status === 404) return null;
  throw error;
}

/** @param {Overview} overview @param {HTMLSelectElement} store @param {HTMLSelectElement} viewer */
function showFilters({ stores, players }, store, viewer) {
  showOptions(store, [["", "All stores"], ...stores.map((s) => [s.name, `${s.name} · ${count(s.entities)}`])]);
  showOptions(viewer, viewerOptions(players));
  viewer.classList.toggle("warn", viewer.value !== "");
}

/** @param {Player[]} players */
function viewerOptions(players) {
  return [["", "Server's view"], ...players.map((p) => [String(p.id), `Seen by ${playerName(p.id, p.name)}`])];
}

/** @param {Page} page @param {number} number @param {(id: number) => void} select */
function showPage({ entities, next }, number, select) {
  showList(byId("entity-rows"), entities, {
    key: (entity) => entity.id,
    make(entity) {
      const row = tableRow("mono", "", "dim wide", "");
      row.addEventListener("click", () => select(entity.id));
      return row;
    },
    fill: fillRow,
  });
  byId("no-entities").hidden = entities.length > 0;
  setText(byId("page-range"), `${entities.length} shown${number > 1 || next ? ` · page ${number}` : ""}`);
  control("previous-page", HTMLButtonElement).disabled = number === 1;
  control("next-page", HTMLButtonElement).disabled = !next;
}

/** @param {HTMLElement} row @param {Entity} entity */
function fillRow(row, entity) {
  setTexts(row, String(entity.id), entity.asset ?? "–", entity.store);
  showList(row.children[3], componentsOf(entity), {
    key: ([name]) => name,
    make: () => element("span", "component mono", element("b"), element("span")),
    fill: (chip, [name, fields]) => setTexts(chip, name, Object.values(fields).slice(0, SUMMARY_FIELDS).map(brief).join("")),
  });
}

/** @param {Value} value */
function brief(value) {
  if (Array.isArray(value)) return value.length ? " […]" : " []";
  return ` ${typeof value === "number" ? Number(value.toFixed(2)) : value}`;
}

/** Marks the selected row, and makes it or else the first the list's one tab stop. @param {HTMLElement} rows @param {number} id */
function markSelected(rows, id) {
  const all = [...rows.querySelectorAll("tr")];
  const selected = all.find((row) => row.dataset.key === String(id));
  for (const row of all) {
    row.ariaCurrent = String(row === selected);
    row.tabIndex = row === (selected ?? all[0]) ? 0 : -1;
  }
}

/** @param {KeyboardEvent} event */
function moveInRows(event) {
  const row = event.target;
  if (!(row instanceof HTMLElement)) return;
  const to = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling, Enter: row, " ": row }[event.key];
  if (to instanceof HTMLElement) {
    event.preventDefault();
    to.focus();
    to.click();
  }
}
