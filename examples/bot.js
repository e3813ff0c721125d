// A player for gem rush that walks towards the nearest gem. docs/programs.md describes the protocol.
//
//     coursekit play gems --agent "program:node examples/bot.js" --opponent random

const MOVES = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

// Breadth-first search, in which each cell remembers the first move of the way to it.
function firstMove({ me, gems, floor }) {
  const unvisited = new Set(floor.map(String));
  const goals = new Set(gems.map(String));
  const frontier = [[me, null]];
  for (const [[x, y], first] of frontier) {
    for (const [move, [dx, dy]] of Object.entries(MOVES)) {
      const cell = [x + dx, y + dy];
      if (goals.has(String(cell))) return first ?? move;
      if (unvisited.delete(String(cell))) frontier.push([cell, first ?? move]);
    }
  }
  return "stay";
}

let start = null;
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const message = JSON.parse(line);
    console.log(start ? firstMove(message) : "ready");
    start ??= message;
  });
