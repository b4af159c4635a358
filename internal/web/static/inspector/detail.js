// The panel with every field of the selected entity.

import { element, setText } from "../host/dom.js";
import { byId, showList } from "./dom.js";

/** @import { Entity, Field, Rules, Value } from "./types.d.ts" */

/** @type {Record<string, string>} */
const AUDIENCES = { owner: "owner", team: "team", never: "server" };
/** Most entities have these, so they say least about one. */
const COMMONPLACE = ["Owner", "Position", "Shape", "NetComponent"];

/** Returns an entity's components, the telling ones first. @param {Entity} entity */
export function componentsOf(entity) {
  return Object.entries(entity.components).sort(([a], [b]) => COMMONPLACE.indexOf(a) - COMMONPLACE.indexOf(b));
}

/** @param {number} id 0 if none is selected @param {boolean} isPlayersView */
export function showNoDetail(id, isPlayersView = false) {
  const absence = isPlayersView ? "The player is not sent this entity." : "This entity is gone.";
  showFrame(id ? `#${id}` : "", id ? absence : "Select an entity to watch its fields.");
  byId("detail-components").replaceChildren();
}

/** @param {Entity} entity @param {Rules} rules @param {(id: number) => void} select */
export function showDetail(entity, rules, select) {
  showFrame(`#${entity.id} · ${entity.asset ?? "no asset"} · ${entity.store}`, "");
  showList(byId("detail-components"), componentsOf(entity), {
    key: ([name]) => name,
    make: ([name]) => element("div", "record", element("h3", "", name), element("div")),
    fill(record, [name, values]) {
      const fields = rules.components.find((component) => component.name === name)?.fields ?? [];
      showList(record.children[1], fields.filter((field) => Object.hasOwn(values, field.name)), {
        key: (field) => `${field.name} ${field.type} ${field.send}`,
        make: makeField,
        fill: (line, field) => showValue(line.children[1], field, values[field.name], select),
      });
    },
  });
}

/** @param {string} title @param {string} note */
function showFrame(title, note) {
  byId("detail").classList.toggle("open", title !== "");
  setText(byId("detail-title"), title);
  setText(byId("detail-note"), note);
}

/** @param {Field} field */
function makeField(field) {
  const label = element("span", "dim", field.name);
  label.title = `${field.type}, sent to ${field.send === "never" ? "nobody" : field.send}`;
  if (AUDIENCES[field.send]) label.append(element("small", "", AUDIENCES[field.send]));
  return element("div", "field", label, element("span", `value mono ${/^(string|enum)/.test(field.type) ? "text" : "numeric"}`));
}

/** @param {Element} cell @param {Field} field @param {Value} value @param {(id: number) => void} select */
function showValue(cell, field, value, select) {
  if (!field.type.startsWith("entity")) {
    setText(cell, Array.isArray(value) ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]` : JSON.stringify(value));
    return;
  }
  const targets = [value].flat();
  showList(cell, [...(targets.length ? targets : ["[]"]).entries()], {
    key: ([i, target]) => `${i} ${target}`,
    make([, target]) {
      if (typeof target !== "number") return element("span", "dim", `${target} `);
      const link = element("button", "link", `#${target}`);
      link.addEventListener("click", () => select(target));
      return link;
    },
    fill() {}, // the key holds all that is shown
  });
}
