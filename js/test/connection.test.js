// Connections and links on simulated lines, in virtual time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Writer } from "../src/bytes.js";
import { Connection } from "../src/connection.js";
import { Frame, contentOf, frameOf } from "../src/frames.js";
import { FrameSplitter, withLength } from "../src/framing.js";
import { HeldInput, checkInput } from "../src/input.js";
import { Link } from "../src/link.js";
import { checkOptions } from "../src/options.js";
import { newSeat } from "../src/seats.js";

/** Replaces the clock and the timers, and returns a function that lets time pass. */
function virtualTime(t) {
  let [now, timers] = [0, []];
  const add = (run, ms, every) => timers[timers.push({ run, at: now + ms, every }) - 1];
  const clear = (timer) => (timers = timers.filter((other) => other !== timer));
  const fakes = { setTimeout: (run, ms = 0) => add(run, ms), setInterval: (run, ms) => add(run, ms, ms), clearTimeout: clear, clearInterval: clear, performance: { now: () => now } };
  for (const [name, fake] of Object.entries(fakes)) {
    const real = globalThis[name];
    globalThis[name] = fake;
    t.after(() => (globalThis[name] = real));
  }
  return (ms) => {
    for (const end = now + ms; now < end; now++) {
      for (const timer of timers.filter(({ at }) => at <= now)) {
        if (!timers.includes(timer)) continue;
        if (timer.every) timer.at += timer.every;
        else clear(timer);
        timer.run();
      }
    }
  };
}

function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Joins two connections. The stream is slow, and datagrams are lost and reordered. */
function pair(random, line) {
  const ends = [0, 1].map(() => ({ frames: [], datagrams: 0 }));
  ends.forEach((end, i) => {
    const dial = (_, reader) => {
      end.reader = reader;
      return {
        send: (bytes) => setTimeout(() => ends[1 - i].reader.received(bytes), 90),
        sendDatagram: (bytes) => ++end.datagrams && random() >= line.loss && setTimeout(() => ends[1 - i].reader.receivedDatagram(bytes), 10 + 40 * random()),
        maxDatagram: () => 1200,
        abort() {},
      };
    };
    end.connection = new Connection(dial, "host", { received: (frame) => end.frames.push(frame), caughtUp() {}, ended: (fault) => (end.fault = fault) });
  });
  return ends;
}

test("frames arrive once and in order, whatever happens to datagrams", (t) => {
  const pass = virtualTime(t);
  for (const [seed, loss] of [0, 0.1, 0.5, 0.9].entries()) {
    const [random, line, sent] = [seeded(seed), { loss }, [[], []]];
    const ends = pair(random, line);
    for (const { reader } of ends) reader.received(withLength(frameOf(Frame.LOSSY)));
    for (let n = 0; n < 900; n++) {
      line.loss = n > 400 && n < 500 ? 1 : loss;
      const i = Number(random() < 0.5);
      const size = random() < 0.95 ? 5 : random() < 0.8 ? 700 : 40000;
      sent[i].push(new Writer().byte(Frame.COMMAND).varint(n).raw(new Uint8Array(size)).finish());
      ends[i].connection.send(sent[i].at(-1));
      pass(random() < 0.02 ? 300 : Math.floor(30 * random()));
    }
    pass(1000);
    ends.forEach(({ connection, fault, frames, datagrams }, i) => {
      assert.deepEqual([fault, frames], [undefined, sent[1 - i]]);
      assert.ok(datagrams > 50, `only ${datagrams} datagrams`);
      connection.abort();
    });
  }
});

test("a datagram outruns the stream only once the line has lost a packet", (t) => {
  const pass = virtualTime(t);
  const [near, far] = pair(seeded(1), { loss: 0 });
  const arrivesEarly = () => {
    const before = far.frames.length;
    near.connection.send(frameOf(Frame.ACK, 1));
    pass(60);
    const isEarly = far.frames.length > before;
    pass(1000);
    return isEarly;
  };
  assert.deepEqual([arrivesEarly(), near.datagrams], [false, 0]);
  near.reader.received(withLength(frameOf(Frame.LOSSY)));
  pass(500);
  assert.ok(arrivesEarly());
});

test("a connection ends at a length, a datagram or a receipt that breaks the protocol", (t) => {
  virtualTime(t);
  const waiting = (first) => withLength(new Writer().raw(frameOf(Frame.NUMBERED, 0, first)).text(new Uint8Array(40000).fill(2)).finish());
  for (const [fault, ...chunks] of [
    [/1 GiB/, Uint8Array.of(255, 255, 255, 255, 127)],
    [/1 GiB/, new Uint8Array(9).fill(128)],
    [/empty/, Uint8Array.of(0)],
    [/too far ahead/, withLength(frameOf(Frame.NUMBERED, 0, 257))],
    [/too many datagrams wait/, waiting(1), waiting(2)],
    [/never sent/, withLength(frameOf(Frame.RECEIPT, 1, 0, 0, 0))],
  ]) {
    const [end] = pair(seeded(1), { loss: 0 });
    for (const chunk of chunks) end.reader.received(chunk);
    assert.match(end.fault, fault);
  }
});

test("a stream may be cut anywhere", () => {
  const frames = [1, 127, 128, 300].map((length) => new Uint8Array(length).fill(length));
  const stream = Uint8Array.from(frames.flatMap((frame) => [...withLength(frame)]));
  for (const size of [1, 2, 129, 1000]) {
    const [splitter, got] = [new FrameSplitter(), []];
    for (let at = 0; at < stream.length; at += size) got.push(...splitter.split(stream.subarray(at, at + size)));
    assert.deepEqual(got, frames);
  }
});

const WELCOME = new Writer().byte(Frame.WELCOME).varint(0).text("main").varint(1).text("token").raw(new Uint8Array(9)).finish();
const closeFrame = (code, reason) => new Writer().byte(Frame.CLOSE).byte(code).text(reason).text("elsewhere").text("ticket").finish();

/** Starts a link to node "a". `answer` gives a node's frames, or nothing if it is down. */
function linkTo(answer) {
  const log = { hosts: [], events: [] };
  const dial = (host, reader) => {
    const frames = answer(host, log.hosts.push(host));
    setTimeout(() => (frames ? reader.opened() : reader.ended("down")));
    return { send: () => setTimeout(() => frames.forEach((frame) => reader.received(withLength(frame)))), maxDatagram: () => 0, close() {}, abort() {} };
  };
  new Link(dial, "a", newSeat("main"), {
    greeting: () => ({ name: "", token: "", options: Uint8Array.of(0), secret: "", answered: 0 }),
    welcomed: () => log.events.push("welcomed"), lost: () => log.events.push("lost"), failed: ({ code }) => log.events.push(code),
    received() {}, caughtUp() {}, transferred() {},
  });
  return log;
}

test("a link notices silence, tries the nodes in turn, and gives up after a minute", (t) => {
  const pass = virtualTime(t);
  const nodes = new Writer().byte(Frame.NODES).varint(2).text("a").text("b").finish();
  const { hosts, events } = linkTo((_, dials) => (dials === 1 ? [WELCOME, nodes] : undefined));
  pass(2900);
  assert.deepEqual(events, ["welcomed"]);
  pass(60000);
  assert.deepEqual([events, hosts.slice(0, 4)], [["welcomed", "lost"], ["a", "b", "a", "b"]]);
  pass(3000);
  assert.ok(events[2] === "failed" && hosts.length < 70);
});

test("a first join asks again where that makes sense, and never without end", (t) => {
  const pass = virtualTime(t);
  for (const [outcome, dials, answer] of [
    ["failed", "a", () => undefined],
    ["full", "a", () => [closeFrame(3, "")]],
    ["welcomed", "aaa", (_, n) => [n < 3 ? closeFrame(4, "") : WELCOME]],
    ["welcomed", "aba", (host, n) => (host === "b" ? undefined : [n === 1 ? closeFrame(11, "b") : WELCOME])],
    ["failed", "aaaaa", () => [closeFrame(12, "")]],
    ["welcomed", "aaa", (_, n) => [[closeFrame(12, "")], undefined, [WELCOME]][n - 1]],
  ]) {
    const { hosts, events } = linkTo(answer);
    pass(1000);
    assert.deepEqual([events, hosts.join("")], [[outcome], dials]);
  }
  const [busy, circle] = [linkTo(() => [closeFrame(4, "")]), linkTo(() => [closeFrame(11, "b")])];
  pass(13000);
  assert.deepEqual([busy.events, circle.events], [["busy"], ["failed"]]);
});

test("a tap that the server could not hear is still a press", () => {
  const input = new HeldInput();
  for (const fields of [{ buttons: 1 }, { buttons: 2 }, { pressed: 4 }]) input.set(checkInput(fields, input.value));
  const reader = contentOf(input.take().subarray(15));
  assert.deepEqual([reader.varint(), reader.varint()], [2, 5]);
  input.set(input.value);
  assert.equal(input.take(), undefined);
});

test("wrong options are named", () => {
  const server = "http://127.0.0.1:1";
  for (const [options, message] of [
    [{}, /needs the link of a server/],
    [{ server: "tickwire://127.0.0.1:1" }, /must start with http/],
    [server, /takes an object/],
    [null, /takes an object/],
    [{ server, tokn: "t" }, /no option "tokn" \(did you mean "token"/],
    [{ server, keepSeat: "no" }, /true or false/],
    [{ server, name: 7 }, /name must be a string/],
    [{ server, transport: "udp" }, /not "udp"/],
    [{ server, options: "x".repeat(40000) }, /32 KiB/],
    [{ server: "http://play.example.com", token: "t" }, /only over HTTPS/],
  ]) {
    assert.throws(() => checkOptions(options), { name: "TickwireError", message });
  }
  assert.equal(checkOptions({ server, name: "Ann", game: "snake", volume: 1 }).name, "Ann");
});
