// A screen shows the board turned clockwise by `turn` quarters. Cells and directions stay the table's.

export const DIRECTIONS = ["up", "right", "down", "left"];
export const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

const quarters = (turn) => ((turn % 4) + 4) % 4;

export function turnedPoint(point, turn, size) {
  let [x, y] = point;
  for (let done = 0; done < quarters(turn); done++) [x, y] = [size - y, x];
  return [x, y];
}

export const turnedDirection = (direction, turn) =>
  DIRECTIONS[quarters(DIRECTIONS.indexOf(direction) + turn)];
export const middle = ([x, y]) => [x + 0.5, y + 0.5];
export const cellAt = (point) => point.map(Math.floor);
export const sameCell = (one, other) => one?.[0] === other?.[0] && one?.[1] === other?.[1];
export const isCentre = (cell) => cell.every((index) => index === 7 || index === 8);
export const robotAt = (robots, cell) => Object.keys(robots).find((color) => sameCell(robots[color], cell));

/** The way from a cell's middle that lies nearest to a point. */
export function directionTowards(cell, point) {
  const [dx, dy] = middle(cell).map((start, axis) => point[axis] - start);
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
  return dy > 0 ? "down" : "up";
}

/** Clockwise from the north-west. */
export function quarterOf([x, y]) {
  return y < 8 ? Number(x >= 8) : 3 - Number(x >= 8);
}

export function afterMoves(robots, moves) {
  return { ...robots, ...Object.fromEntries(moves.map((move) => [move.robot, move.to])) };
}
