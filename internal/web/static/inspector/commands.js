// The form that sends a command, and what has become of those sent.

import { element, setText } from "../host/dom.js";
import { Refusal } from "./api.js";
import { GONE, byId, control, markChoiceGone, setTexts, showList, showOptions } from "./dom.js";
import { count, playerName } from "./format.js";

/** @import { Declaration, Field, Player, SentCommand, Shell, View } from "./types.d.ts" */

const TONES = { waiting: "dim", done: "good", refused: "warn", failed: "bad" };

/** @param {Shell} shell @returns {View} */
export function commandsView(shell) {
  const command = control("command", HTMLSelectElement);
  const sender = control("sender", HTMLSelectElement);
  /** @type {Declaration[]} */
  let commands = [];
  /** @type {Player[]} */
  let players = [];
  /** Until the operator chooses a sender, the sender follows the command. */
  let isSenderChosen = false;
  const chosen = () => commands.find(({ name }) => name === command.value);
  const fields = () => chosen()?.fields ?? [];

  function showSender() {
    const wantsPlayer = (chosen()?.from ?? "server") !== "server";
    const firstPlayer = String((players.find((p) => p.connected) ?? players[0])?.id ?? "");
    const usual = wantsPlayer ? sender.value || firstPlayer : "";
    const game = wantsPlayer && !firstPlayer ? "The game, as the room has no player" : "The game";
    if (!isSenderChosen && !usual) sender.value = "";
    showOptions(sender, [["", game], ...players.map((p) => [String(p.id), playerName(p.id, p.name)])], isSenderChosen ? sender.value : usual);
    control("send", HTMLButtonElement).disabled = commands.length === 0 || sender.value === GONE;
  }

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

  command.addEventListener("change", () => {
    isSenderChosen &&= sender.value !== "";
    showSender();
    showParams();
  });
  sender.addEventListener("change", () => {
    isSenderChosen = true;
    showSender();
  });
  byId("command-form").addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });

  return {
    async update(room) {
      commands = room.rules.commands;
      showOptions(command, commands.length ? commands.map(({ name, from }) => [name, `${name} · from ${from}`]) : [["", "The game has no commands"]]);
      players = room.overview.players;
      showSender();
      showParams();
      showSent(await room.get("/commands"));
    },
    reset() {
      sender.value = "";
      isSenderChosen = false;
    },
    forgetIds: () => markChoiceGone(sender),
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
