// The form that sends a command, and what has become of those sent.

import { element, setText } from "../host/dom.js";
import { Refusal } from "./api.js";
import { byId, control, setTexts, showList, showOptions } from "./dom.js";
import { count, playerName } from "./format.js";

/** @import { Declaration, Field, SentCommand, Shell, View } from "./types.d.ts" */

const TONES = { waiting: "dim", done: "good", refused: "warn", failed: "bad" };

/** @param {Shell} shell @returns {View} */
export function commandsView(shell) {
  const command = control("command", HTMLSelectElement);
  const sender = control("sender", HTMLSelectElement);
  /** @type {Declaration[]} */
  let commands = [];
  const fields = () => commands.find(({ name }) => name === command.value)?.fields ?? [];

  function showParams() {
    showList(byId("params"), fields(), { key: (field) => command.value + JSON.stringify(field), make: makeParam, fill() {} });
  }

  async function send() {
    setText(byId("command-problem"), "");
    try {
      await shell.post("/commands", { name: command.value, player: Number(sender.value), params: readParams(fields()) });
    } catch (error) {
      const isKnown = error instanceof Refusal || error instanceof SyntaxError;
      setText(byId("command-problem"), isKnown ? error.message : "The server did not answer. The command may not have reached it.");
    }
  }

  command.addEventListener("change", showParams);
  byId("command-form").addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });

  return {
    async update(room) {
      commands = room.rules.commands;
      showOptions(command, commands.length ? commands.map(({ name, from }) => [name, `${name} · from ${from}`]) : [["", "The game has no commands"]]);
      showOptions(sender, [["", "The game"], ...room.overview.players.map((p) => [String(p.id), playerName(p.id, p.name)])]);
      control("send", HTMLButtonElement).disabled = commands.length === 0;
      showParams();
      showSent(await room.get("/commands"));
    },
    reset() {
      sender.value = "";
    },
  };
}

/** @param {Field} field */
function makeParam(field) {
  const choices = { bool: ["true", "false"], enum: field.values }[field.type];
  const input = choices ? element("select", "", ...(field.optional ? ["", ...choices] : choices).map((choice) => new Option(choice, choice))) : element("input");
  if (input instanceof HTMLInputElement) {
    input.spellcheck = false;
    input.placeholder = field.type.endsWith("[]") ? "a JSON list" : { entity: "an id" }[field.type] ?? "";
  }
  return element("label", "", `${field.name} · ${field.type}${field.optional ? ", optional" : ""}`, input);
}

/** Leaves out what is empty, so that the server fills in the default or names what is missing. @param {Field[]} fields */
function readParams(fields) {
  const texts = [...byId("params").querySelectorAll("input, select")].map((input) => /** @type {HTMLInputElement} */ (input).value);
  return Object.fromEntries(fields.flatMap((field, i) => {
    const isLeftOut = texts[i] === "" && (field.optional || field.type !== "string");
    return isLeftOut ? [] : [[field.name, parseParam(field, texts[i])]];
  }));
}

/** @param {Field} field @param {string} text @returns {unknown} */
function parseParam(field, text) {
  if (field.type === "string" || field.type === "enum") return text;
  try {
    return JSON.parse(text.replace(/^#/, ""));
  } catch {
    throw new SyntaxError(`${field.name} must be of the type ${field.type}, written as in JSON.`);
  }
}

/** @param {SentCommand[]} list */
function showSent(list) {
  showList(byId("sent-list"), list, {
    key: (sent) => sent.number,
    make: () => element("li", "", element("span"), element("span", "mono"), element("span", "dim"), element("span")),
    fill(item, sent) {
      const who = sent.player ? playerName(sent.player, sent.playerName) : "the game";
      const when = sent.outcome === "waiting" ? "runs in the next tick" : `tick ${count(sent.tick)}`;
      setTexts(item, sent.outcome, `${sent.name} ${JSON.stringify(sent.params)}`, `as ${who} · ${when}`, sent.reason);
      item.children[0].className = `badge ${TONES[sent.outcome]}`;
      item.children[3].className = TONES[sent.outcome];
    },
  });
  byId("none-sent").hidden = list.length > 0;
}
