// Runs one workload on @colyseus/schema: node --expose-gc main.js WORKLOAD ENTITIES BITS
//
// It prints a line of JSON once it is warm. Then each line of input is a number of ticks, and
// is answered with their times in nanoseconds. At the end of input it checks the clients'
// state, and prints what it counted. The workload "heap" prints only that last line.
import { createInterface } from "node:readline";
import { crowd } from "./crowd.js";
import { heap, idle, jitter, snapshot, sparse, swarm, swarmDecode, swarmRead } from "./drifting.js";
import { snakes } from "./snakes.js";
import { tickwireDecode } from "./tickwire.js";

/** @import { Bits, Trial } from "./room.js" */

/** @type {Record<string, (entities: number, bits: Bits) => Trial | Promise<Trial>>} */
const workloads = {
  swarm, "swarm-decode": swarmDecode, sparse, jitter, idle, snakes, snapshot, crowd,
  "js-decode": swarmDecode,
  "js-read": swarmRead,
  "tickwire-js-decode": (entities) => tickwireDecode(entities, false),
  "tickwire-js-read": (entities) => tickwireDecode(entities, true),
};

/** @param {object} answer */
const reply = (answer) => process.stdout.write(JSON.stringify(answer) + "\n");

/** @param {Trial} trial */
async function serve(trial) {
  const counted = { ticks: 0, bytes: 0, changed: 0 };
  const tick = () => {
    trial.prepare();
    const start = process.hrtime.bigint();
    const bytes = trial.step();
    const end = process.hrtime.bigint();
    counted.ticks++;
    counted.bytes += bytes;
    counted.changed += trial.changed();
    return Number(end - start);
  };
  for (let i = 0; i < trial.warmUp; i++) tick();
  counted.ticks = counted.bytes = counted.changed = 0;
  reply({});
  for await (const ticks of createInterface({ input: process.stdin })) {
    reply(Array.from({ length: Number(ticks) }, tick));
  }
  trial.check();
  reply({ bytes: counted.bytes / counted.ticks, changed: counted.changed / counted.ticks });
}

// The package only warns of a buffer that is too small, or of a patch that it cannot decode.
console.warn = console.error = (...words) => {
  throw new Error(words.join(" "));
};

const name = process.argv[2];
const entities = Number(process.argv[3]);
const bits = process.argv[4] === "16" ? 16 : 32;
if (name === "heap") reply({ bytes: heap(entities, bits), changed: entities });
else await serve(await workloads[name](entities, bits));
