// The workload of ../../snakes.go. The head is last here, as push and shift cost an
// ArraySchema less than unshift and pop.
import { fieldSide } from "./drifters.js";
import { serving } from "./drifting.js";
import { Room, client, randomBelow, server } from "./room.js";

/** @import { Bits, Library, Trial } from "./room.js" */

const snakeCells = 200;
/** The most that a cell takes in a snapshot. */
const cellBytes = 16;
const compass = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/**
 * @param {Library} library
 * @param {Bits} bits
 */
function define({ schema, t }, bits) {
  const Snake = schema({ cells: t.array(bits === 16 ? "int16" : "int32") }, "Snake");
  return { Snake, State: schema({ snakes: t.array(Snake) }, "State") };
}

/** @type {(count: number, bits: Bits) => Trial} */
export function snakes(count, bits) {
  const { Snake, State } = define(server, bits);
  const state = new State();
  const heads = Array.from({ length: count }, () => {
    const snake = new Snake();
    state.snakes.push(snake);
    return { cells: snake.cells, x: randomBelow(fieldSide), y: randomBelow(fieldSide), direction: 0 };
  });
  const draw = () => {
    for (const head of heads) head.direction = (head.direction + 3 + randomBelow(3)) % 4;
  };
  /** @param {(typeof heads)[number]} head */
  const grow = (head) => head.cells.push((head.x += compass[head.direction][0]), (head.y += compass[head.direction][1]));
  for (let cell = 0; cell < snakeCells; cell++) {
    draw();
    heads.forEach(grow);
  }
  const play = () => {
    for (const head of heads) {
      head.cells.shift();
      head.cells.shift();
      grow(head);
    }
  };
  const room = new Room(state, define(client, bits).State, count * snakeCells * cellBytes);
  return serving(room, { draw, play, changed: count, warmUp: 200 });
}
