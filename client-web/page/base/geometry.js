/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */
/** @typedef {[number, number]} Cell */

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** @param {{width: number, height: number}} size */
export function whole({ width, height }) {
  return { x: 0, y: 0, width, height };
}

/** The `x` and the `y` of a plane's middle cell, as messages count. */
export const ORIGIN = 1e9;

/** @param {{width: number}} size a jar's */
export function isPlane({ width }) {
  return width === 2 * ORIGIN;
}

/**
 * A place as people and files count it: on a plane, from the origin.
 * @param {Point} place
 * @param {{width: number}} size the jar's
 */
export function counted({ x, y }, size) {
  return isPlane(size) ? { x: x - ORIGIN, y: y - ORIGIN } : { x, y };
}

/**
 * What two rectangles share, which may have no area.
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersect(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

/**
 * @param {Rect} rect
 * @param {Point} point
 */
export function contains(rect, { x, y }) {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/**
 * @param {Rect} outer
 * @param {Rect} inner
 */
export function covers(outer, inner) {
  const shared = intersect(outer, inner);
  return shared.width === inner.width && shared.height === inner.height;
}

/**
 * @param {Rect} rect
 * @param {number} margin added on every side
 * @returns {Rect}
 */
export function widen({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/**
 * A rectangle of a size, about a cell.
 * @param {Point} middle
 * @param {{width: number, height: number}} size
 * @returns {Rect}
 */
export function centredOn({ x, y }, { width, height }) {
  return { x: x - (width >> 1), y: y - (height >> 1), width, height };
}

/**
 * A rectangle, moved as little as will bring it inside another.
 * @param {Rect} rect
 * @param {Rect} outer
 * @returns {Rect}
 */
export function movedInside(rect, outer) {
  const x = clamp(rect.x, outer.x, outer.x + outer.width - rect.width);
  const y = clamp(rect.y, outer.y, outer.y + outer.height - rect.height);
  return { ...rect, x, y };
}

/**
 * The rectangle with two cells as its corners.
 * @param {Point} a
 * @param {Point} b
 * @returns {Rect}
 */
export function spanning(a, b) {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.abs(a.x - b.x) + 1, height: Math.abs(a.y - b.y) + 1 };
}

/**
 * The smallest rectangle that holds the cells, or null where there are none.
 * @param {Iterable<[number, number, ...unknown[]]>} cells
 */
export function boundsOf(cells) {
  const low = { x: Infinity, y: Infinity };
  const high = { x: -Infinity, y: -Infinity };
  for (const [x, y] of cells) {
    low.x = Math.min(low.x, x);
    low.y = Math.min(low.y, y);
    high.x = Math.max(high.x, x);
    high.y = Math.max(high.y, y);
  }
  return low.x === Infinity ? null : spanning(low, high);
}

/**
 * Every cell of a straight line, both ends included.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function line(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const part = steps && step / steps;
    return { x: Math.round(from.x + (to.x - from.x) * part), y: Math.round(from.y + (to.y - from.y) * part) };
  });
}

/** The step that each arrow key takes. @type {Record<string, Cell>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The remainder that is never negative, as a torus needs it.
 * @param {number} value
 * @param {number} size
 */
export function modulo(value, size) {
  return ((value % size) + size) % size;
}

/**
 * A rectangle wherever it shows in a jar: on a torus, what runs past one edge comes in at the other.
 * @param {Rect} rect
 * @param {{width: number, height: number, edge: string}} shape the jar's
 * @returns {Rect[]} copies of the whole rectangle, the first with its corner in the jar
 */
export function copiesOf(rect, { width, height, edge }) {
  if (edge !== "torus") return [rect];
  /** @type {(start: number, length: number, side: number) => number[]} */
  const starts = (start, length, side) => {
    const inside = modulo(start, side);
    return inside + length > side ? [inside, inside - side] : [inside];
  };
  return starts(rect.y, rect.height, height).flatMap((y) =>
    starts(rect.x, rect.width, width).map((x) => ({ ...rect, x, y })),
  );
}
