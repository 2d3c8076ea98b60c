// Rules as tables, and the one spelling in which the server writes each.

/**
 * A 3×3 block of cells as a binary number, row by row, with the north-west cell highest. So each octal digit is a row.
 * @typedef {number} Block
 */

/**
 * @typedef {object} Rule
 * @property {Uint8Array} table for each block, 1 if its middle cell lives on
 * @property {number} states from 2. Those past 1 are dying.
 * @property {Block} neighbours the cells around the middle one that count
 * @property {boolean} totalistic whether only their number matters
 * @property {number} birth bit n is set if n live neighbours give birth, however they lie
 * @property {number} survival likewise
 */

export const CENTRE = 0o020;
export const ALL_EIGHT = 0o757;

/** By the letter that ends a rule, smallest first. */
const NEIGHBOURS = { V: 0o252, H: 0o653, "": ALL_EIGHT };

/** Alan Hensel's letters for 0 to 4 neighbours, each with one way round that its cells can lie. */
const ARRANGEMENTS = [
  {},
  { c: 0o400, e: 0o200 },
  { a: 0o600, c: 0o500, e: 0o240, i: 0o202, k: 0o410, n: 0o401 },
  { a: 0o640, c: 0o504, e: 0o250, i: 0o700, j: 0o610, k: 0o412, n: 0o604, q: 0o601, r: 0o602, y: 0o502 },
  {
    a: 0o740,
    c: 0o505,
    e: 0o252,
    i: 0o606,
    j: 0o612,
    k: 0o614,
    n: 0o704,
    q: 0o641,
    r: 0o650,
    t: 0o702,
    w: 0o611,
    y: 0o605,
    z: 0o603,
  },
];

const BLOCKS = Array.from({ length: 512 }, (_, block) => block);
const COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Every frame asks for the rule of its jar. */
let latest = { text: "B3/S23", rule: read("B3/S23") };

/**
 * Reads a rule as the server spells it.
 * @param {string} text such as "B3/S23", "B2-a/S12", "B2/S34H" or "345/2/4"
 * @returns {Rule}
 * @throws {RangeError}
 */
export function parseRule(text) {
  if (text !== latest.text) latest = { text, rule: read(text.trim()) };
  return latest.rule;
}

/**
 * The same, or null for a rule that this page does not know.
 * @param {string} text
 */
export function knownRule(text) {
  try {
    return parseRule(text);
  } catch {
    return null;
  }
}

/**
 * The inverse of `parseRule`.
 * @param {Rule} rule
 */
export function formatRule(rule) {
  const { table, states, neighbours, totalistic } = rule;
  const isIsotropic = BLOCKS.every((block) => waysRound(block).every((other) => table[other] === table[block]));
  if (!totalistic && !isIsotropic) {
    const digits = entries(neighbours).map((block) => table[block]);
    const bytes = (digits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
    return `MAP${btoa(String.fromCharCode(...bytes)).replaceAll("=", "")}${states > 2 ? `/${states}` : ""}`;
  }
  const [birth, survival] = [0, CENTRE].map((centre) => COUNTS.map((count) => spell(rule, centre, count)).join(""));
  const suffix = totalistic ? Object.entries(NEIGHBOURS).find(([, cells]) => cells === neighbours)?.[0] : "";
  return states > 2 ? `${survival}/${birth}/${states}${suffix}` : `B${birth}/S${survival}${suffix}`;
}

/**
 * The rule whose table is in the bits of some bytes, from the highest of the first.
 * @param {ArrayLike<number>} bytes
 * @param {number} states
 * @param {Block} [neighbours] the blocks with other live cells have no bit
 * @throws {RangeError}
 */
export function ruleOfBytes(bytes, states, neighbours = ALL_EIGHT) {
  const living = new Set(entries(neighbours).filter((_, bit) => (bytes[bit >> 3] << (bit & 7)) & 0x80));
  return ruleOf((block) => living.has(block & (neighbours | CENTRE)), states);
}

/**
 * The rule that counts all eight neighbours. Bit n of each mask stands for n of them.
 * @param {number} birth
 * @param {number} survival
 * @throws {RangeError}
 */
export function lifeLikeRule(birth, survival) {
  if (Math.max(birth, survival) >= 1 << 9) throw new RangeError("a cell has only eight neighbours");
  return ruleOf((block) => (((block & CENTRE ? survival : birth) >> countOf(block & ALL_EIGHT)) & 1) === 1, 2);
}

/**
 * How many binary digits the age of a rule's oldest dying cell has.
 * @param {Rule} rule
 */
export function ageDigits({ states }) {
  return 32 - Math.clz32(states - 2);
}

/** @param {Block} block */
export function countOf(block) {
  let count = 0;
  for (let left = block; left !== 0; left &= left - 1) count++;
  return count;
}

/** @param {string} text */
function read(text) {
  const map = /^MAP([A-Za-z\d+/]{86}|[A-Za-z\d+/]{22}|[A-Za-z\d+/]{6})(?:\/(\d+))?$/.exec(text);
  if (map) {
    const bytes = Array.from(atob(map[1]), (byte) => byte.charCodeAt(0));
    const neighbours = Object.values(NEIGHBOURS).find((cells) => entries(cells).length === 8 * bytes.length);
    return ruleOfBytes(bytes, Number(map[2] ?? 2), neighbours);
  }
  const twoStates = /^B(?<birth>(?:\d-?[a-z]*)*)\/S(?<survival>(?:\d-?[a-z]*)*)(?<suffix>[HV]?)$/;
  const generations = /^(?<survival>(?:\d-?[a-z]*)*)\/(?<birth>(?:\d-?[a-z]*)*)\/(?<states>\d+)(?<suffix>[HV]?)$/;
  const parts = (twoStates.exec(text) ?? generations.exec(text))?.groups;
  if (!parts) throw new RangeError(`expected a rule such as B3/S23: ${text}`);
  const neighbours = NEIGHBOURS[/** @type {keyof typeof NEIGHBOURS} */ (parts.suffix)];
  const [born, survive] = [parts.birth, parts.survival].map((counts) => blocksOf(counts, neighbours));
  return ruleOf((block) => (block & CENTRE ? survive : born).has(block & neighbours), Number(parts.states ?? 2));
}

/**
 * The arrangements of neighbours that counts such as "2-i34q" stand for.
 * @param {string} counts
 * @param {Block} neighbours
 */
function blocksOf(counts, neighbours) {
  const chosen = [...counts.matchAll(/(\d)(-?)([a-z]*)/g)].flatMap(([part, digit, minus, letters]) => {
    const count = Number(digit);
    const known = new Map(neighbours === ALL_EIGHT ? arrangements(count) : []);
    if (count > countOf(neighbours) || [...letters].some((letter) => !known.has(letter))) {
      throw new RangeError(`no neighbours lie as ${part}`);
    }
    const named = [...letters].flatMap((letter) => waysRound(known.get(letter) ?? 0));
    const all = BLOCKS.filter((block) => (block & ~neighbours) === 0 && countOf(block) === count);
    return minus || !letters ? all.filter((block) => !named.includes(block)) : named;
  });
  return new Set(chosen);
}

/**
 * @param {(block: Block) => boolean} lives
 * @param {number} states
 * @returns {Rule}
 */
function ruleOf(lives, states) {
  if (lives(0) || states < 2 || states > 256) throw new RangeError("a rule has no B0, and from 2 to 256 states");
  const table = Uint8Array.from(BLOCKS, (block) => Number(lives(block)));
  const counting = (/** @type {Block} */ neighbours) => {
    const masks = [0, 0].fill((2 << countOf(neighbours)) - 1);
    const bit = (/** @type {Block} */ block) => 1 << countOf(block & neighbours);
    const side = (/** @type {Block} */ block) => (block & CENTRE ? 1 : 0);
    for (const block of BLOCKS) if (!table[block]) masks[side(block)] &= ~bit(block);
    const totalistic = BLOCKS.every((block) => !table[block] || (masks[side(block)] & bit(block)) !== 0);
    return { table, states, neighbours, totalistic, birth: masks[0], survival: masks[1] };
  };
  const readsOnly = (/** @type {Block} */ cells) => BLOCKS.every((at) => table[at] === table[at & (cells | CENTRE)]);
  const moore = counting(ALL_EIGHT);
  return moore.totalistic ? moore : counting(Object.values(NEIGHBOURS).find(readsOnly) ?? ALL_EIGHT);
}

/**
 * What one count adds to the part of a rule for a dead or a live middle cell.
 * @param {Rule} rule
 * @param {Block} centre
 * @param {number} count
 */
function spell({ table, totalistic, birth, survival }, centre, count) {
  if (totalistic) return ((centre ? survival : birth) >> count) & 1 ? String(count) : "";
  // The counts of 0 and 8 have one arrangement, and no letter for it.
  const all = count % 8 === 0 ? [/** @type {const} */ (["", count && ALL_EIGHT])] : arrangements(count);
  const [living, others] = [1, 0].map((lives) => all.filter(([, block]) => table[block | centre] === lives));
  const letters = (/** @type {typeof living} */ some) => some.map(([letter]) => letter).join("");
  if (living.length === 0) return "";
  if (others.length === 0) return String(count);
  return others.length + 1 < living.length ? `${count}-${letters(others)}` : `${count}${letters(living)}`;
}

/**
 * Past four neighbours, a letter says where the dead ones are.
 * @param {number} count
 * @returns {(readonly [string, Block])[]}
 */
function arrangements(count) {
  const fewer = Object.entries(ARRANGEMENTS[Math.min(count, 8 - count)] ?? {});
  return fewer.map(([letter, block]) => [letter, count > 4 ? block ^ ALL_EIGHT : block]);
}

/**
 * A block's eight turns and flips.
 * @param {Block} block
 */
function waysRound(block) {
  /** @type {(cells: Block, sources: number[]) => Block} */
  const moved = (cells, sources) => sources.reduce((result, from, to) => result | (((cells >> from) & 1) << to), 0);
  const turns = [block];
  for (let turn = 0; turn < 3; turn++) turns.push(moved(turns[turn], [6, 3, 0, 7, 4, 1, 8, 5, 2]));
  return turns.flatMap((turned) => [turned, moved(turned, [2, 1, 0, 5, 4, 3, 8, 7, 6])]);
}

/**
 * The blocks with no live cell outside a neighbourhood, in order.
 * @param {Block} neighbours
 */
function entries(neighbours) {
  return BLOCKS.filter((block) => (block & ~(neighbours | CENTRE)) === 0);
}
