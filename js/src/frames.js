// The frames of docs/protocol.md, up to a batch's sections, which the replica reads.

import { Reader, Writer } from "./bytes.js";
import { readValue } from "./values.js";

const VERSION = 1;

/** The first byte of a frame. */
export const Frame = {
  HELLO: 1, COMMAND: 2, ACK: 3, RESYNC: 4, GOODBYE: 5, HEARD: 6, MESSAGE: 7, NUMBERED: 8, RECEIPT: 9, LOSSY: 10,
  STAMP: 11, INPUT: 12, ASK_TIMING: 13, WELCOME: 16, KEYFRAME: 17, BATCH: 18, CLOSE: 19, KEEP_ALIVE: 20, NODES: 21, RULES: 24,
};

const Feature = { ROLLBACKS: 1, DATAGRAMS: 4, INPUT: 8, PREDICTION: 16, MOVES: 32, COMPONENT_NAMES: 64 };
const ALWAYS_OFFERED = Feature.ROLLBACKS | Feature.INPUT | Feature.PREDICTION | Feature.MOVES | Feature.COMPONENT_NAMES;

const Flag = { ANSWERED: 1, REFUSALS: 2, NOTIFICATIONS: 4, CHECKSUM: 8, PARTIAL: 16, WANTS_ACK: 32, TIMING: 64, EFFECTS: 128 };
const TimingPart = { SLACK: 1, ROUND_TRIP: 2, PERIOD: 4, LATE: 8, OVERRIDE: 16, REWINDS: 32, OWED: 64 };

/** A Close's codes, in order. The last two never reach the page. */
const CLOSE_CODES = /** @type {const} */ ([
  "refused", "version", "sign-in", "full", "busy", "malformed", "stuck", "replaced", "left", "shutdown", "suspended", "redirect", "transfer",
]);

/**
 * @typedef {object} Request Who asks to play.
 * @property {string} name
 * @property {string} token for signing in
 * @property {Uint8Array} options an encoded value
 * @property {string} secret the guest's
 *
 * @typedef {object} Seat Where a player is, and what lets it back in.
 * @property {string} room
 * @property {Uint8Array} resumeToken
 * @property {number} epoch
 * @property {Uint8Array} ticket
 *
 * @typedef {ReturnType<typeof readWelcome>} Welcome
 * @typedef {ReturnType<typeof readClose>} Close
 * @typedef {ReturnType<typeof readBatch>} Batch
 * @typedef {{name: string, about: number | null, data: unknown}} Notification
 * @typedef {{roundTrip: number, period: number, lateInputs: number, rewinds: boolean}} Timing with times in milliseconds
 */

/**
 * @param {Request & Seat & {answered: number, wasSent: boolean, hasDatagrams: boolean}} hello
 */
export function helloFrame(hello) {
  return new Writer().byte(Frame.HELLO).varint(VERSION).varint(ALWAYS_OFFERED | (hello.hasDatagrams ? Feature.DATAGRAMS : 0))
    .text(hello.room).text(hello.name).text(hello.token).raw(hello.options)
    .text(hello.resumeToken).varint(hello.answered).varint(hello.epoch).byte(Number(hello.wasSent))
    .text(hello.secret).text(hello.ticket).finish();
}

/**
 * @param {number} type
 * @param {...number} numbers
 */
export function frameOf(type, ...numbers) {
  return numbers.reduce((writer, number) => writer.varint(number), new Writer().byte(type)).finish();
}

/**
 * @param {number} tick
 * @param {number} drawn
 * @param {Uint8Array} [frame] a Command or an Input
 */
export function stampFrame(tick, drawn, frame = new Uint8Array()) {
  return new Writer().byte(Frame.STAMP).varint(tick).varint(Math.round(drawn * 256)).raw(frame).finish();
}

/**
 * Returns a reader of what follows a frame's type.
 * @param {Uint8Array} frame
 */
export function contentOf(frame) {
  return new Reader(frame.subarray(1));
}

/** @param {Uint8Array} frame */
export function readWelcome(frame) {
  const reader = contentOf(frame);
  const features = reader.varint();
  const [room, player, resumeToken, isResumed] = [reader.text(), reader.varint(), reader.bytes().slice(), reader.byte() === 1];
  const [taken, tickRate, commandBytes] = [reader.varint(), reader.varint(), reader.varint()];
  skipVarints(reader, 3); // The server enforces the rates of commands by refusing them.
  const epoch = reader.varint();
  reader.varint(); // The run concerns only the modules.
  const wentBack = features & Feature.ROLLBACKS && reader.byte() ? { tick: reader.varint(), kept: reader.varint() } : undefined;
  const kind = features & Feature.MOVES ? reader.text() : "";
  const otherComponents = features & Feature.COMPONENT_NAMES ? readTexts(reader) : [];
  return { frame, room, kind, otherComponents, player, resumeToken, isResumed, taken, tickRate, commandBytes, epoch, wentBack };
}

/**
 * Reports whether the server has honoured the last Welcome's resume token. After a crash it does so in a new session.
 * @param {Welcome} last
 * @param {Welcome} next
 */
export function isSamePlayer(last, next) {
  return String(last.resumeToken) === String(next.resumeToken);
}

/** @param {Uint8Array} frame */
export function readClose(frame) {
  const reader = contentOf(frame);
  const code = CLOSE_CODES.at(reader.byte()) ?? /** @type {const} */ ("failed");
  const reason = reader.text();
  if (code === "transfer") return { code, reason, room: reader.text(), ticket: reader.bytes().slice() };
  return { code, reason };
}

/** @param {Reader} reader */
export function readTexts(reader) {
  return Array.from({ length: reader.count() }, () => reader.text());
}

/**
 * Reads a batch's flags and parts, and leaves the reader at its sections.
 * @param {Reader} reader
 * @param {Timing} timing is brought up to date
 */
export function readBatch(reader, timing) {
  const flags = reader.byte();
  const answered = flags & Flag.ANSWERED ? reader.varint() : 0;
  /** @type {Map<number, string>} */
  const refusals = new Map();
  for (let n = flags & Flag.REFUSALS ? reader.count() : 0; n > 0; n--) refusals.set(reader.varint(), reader.text());
  const notifications = flags & Flag.NOTIFICATIONS ? readNotifications(reader) : [];
  const checksum = flags & Flag.CHECKSUM ? reader.uint32() : undefined;
  if (flags & Flag.TIMING) readTiming(reader, timing);
  if (flags & Flag.EFFECTS) skipEffects(reader);
  return { answered, refusals, notifications, checksum, isPartial: (flags & Flag.PARTIAL) !== 0, wantsAck: (flags & Flag.WANTS_ACK) !== 0 };
}

/** @param {Reader} reader */
function readNotifications(reader) {
  reader.varint(); // This counts the dropped ones.
  /** @type {Notification[]} */
  const notifications = [];
  for (const block = new Reader(reader.block()); block.left > 0; ) {
    notifications.push({ name: block.text(), about: block.varint() || null, data: readValue(block) });
  }
  return notifications;
}

/**
 * Skips the parts that only prediction needs.
 * @param {Reader} reader
 * @param {Timing} timing
 */
function readTiming(reader, timing) {
  const parts = reader.byte();
  if (parts & TimingPart.SLACK) skipVarints(reader, 2);
  if (parts & TimingPart.ROUND_TRIP) timing.roundTrip = reader.varint() / 1000;
  if (parts & TimingPart.PERIOD) timing.period = reader.varint() / 1000;
  if (parts & TimingPart.LATE) timing.lateInputs += reader.varint();
  if (parts & TimingPart.OVERRIDE) {
    reader.take(2);
    reader.varint();
    reader.take(16);
    skipVarints(reader, 2);
  }
  if (parts & TimingPart.REWINDS) timing.rewinds = true;
  if (parts & TimingPart.OWED) skipVarints(reader, reader.count());
}

/** @param {Reader} reader */
function skipEffects(reader) {
  for (let n = reader.count(); n > 0; n--) {
    reader.bytes();
    skipVarints(reader, 3);
    const isNotification = reader.varint() === 0;
    if (isNotification) reader.varint();
  }
}

/**
 * @param {Reader} reader
 * @param {number} count
 */
function skipVarints(reader, count) {
  while (count-- > 0) reader.varint();
}
