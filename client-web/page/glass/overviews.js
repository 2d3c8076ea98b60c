/** Keeps fresh the overviews of a jar that the page does not receive whole. On a plane they also find the life. */

import { clamp, covers, intersect, isPlane, whole } from "../base/geometry.js";
import { placeOfRle } from "../patterns/position.js";
import { hasLifeIn, readOverview } from "./overview.js";

/** @import { Rect } from "../base/geometry.js" */
/** @import { Jar } from "../link/jar.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Coverage } from "./coverage.js" */
/** @import { Overview } from "./overview.js" */
/** @import { Picture, Scene } from "./scene.js" */
/** @typedef {{size: number, view?: string}} Query */

/** Blocks a side. */
const SIZE = { map: 128, glass: 512 };
/** In CSS pixels. On a plane a smaller block would be overlooked, and a larger one is no likeness of its cells. */
const BLOCK_PIXELS = { least: 2.5, most: 40 };
/** The pause before asking again: because the cells have changed, or because the camera wants others. */
const PAUSE_MS = { cells: 1200, camera: 250 };
/** The ground that is shown around a plane's life, and fetched around its glass. */
const MARGIN = { least: 16, share: 1 / 8 };
/** A camera that follows the life closes in once that takes less than this share of the glass. */
const LEAST_FILLED = 1 / 3;

export class Overviews {
  /** Of the whole jar, or of all the life of a plane. */
  #all = new Latest((query) => this.#fetch(query));
  /** Of what the glass shows of a plane, from afar. */
  #near = new Latest((query) => this.#fetch(query));
  /** What that was last asked for. @type {{view: Rect, cellSize: number, query: Query} | null} */
  #nearView = null;
  /** The size of the jar that they are of. */
  #size;
  #hasOpened = false;
  #jar;
  #scene;
  #camera;
  #coverage;

  /**
   * @param {Jar} jar
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {Coverage} coverage
   */
  constructor(jar, scene, camera, coverage) {
    this.#jar = jar;
    this.#scene = scene;
    this.#camera = camera;
    this.#coverage = coverage;
    this.#size = camera.jar;
    const refresh = () => this.#refresh();
    camera.on("move", refresh);
    jar.on("link", refresh);
    scene.on("picture", refresh);
    document.addEventListener("visibilitychange", refresh);
    // The camera has fitted the life as it was last seen, which will do if nothing newer can be had.
    camera.on("fit", () => isPlane(camera.jar) && this.findLife().then(this.#refit, () => {}));
    refresh();
  }

  /** For the minimap. */
  get map() {
    return this.#shown(this.#all);
  }

  /** For the glass, where it lacks cells. */
  get glass() {
    if (!isPlane(this.#size)) return this.map;
    const overview = this.#coverage.far ? (this.#shown(this.#near) ?? this.map) : null;
    return overview && overview.scale * this.#camera.cellSize <= BLOCK_PIXELS.most ? overview : null;
  }

  /**
   * The rectangle about a plane's life in the moment on the glass, or null if it has none. Rejects with a `Refusal`.
   * @returns {Promise<Rect | null>}
   */
  async findLife() {
    const { held } = this.#scene;
    const life = held ? await this.#lifeAt(held) : (await this.#fetch({ size: SIZE.map })).live_box;
    this.#camera.life = life && withMargin(life);
    return life;
  }

  /**
   * There is none of the past, but a moment that was linked to may still be the present.
   * @param {Latest} latest
   */
  #shown({ overview, moment }) {
    const { held, rewound } = this.#scene;
    return held && rewound && moment !== nameOf(held) ? null : overview;
  }

  /**
   * Overviews are of the present only, but a moment's file tells where its cells lie.
   * @param {Picture} moment
   */
  async #lifeAt({ seq, generation, population }) {
    if (population === 0) return null;
    return placeOfRle(await (await this.#jar.request("/pattern", { query: { seq, generation } })).text());
  }

  #refresh() {
    const camera = this.#camera;
    if (this.#size !== camera.jar) {
      this.#size = camera.jar;
      this.#all.forget();
      this.#near.forget();
    }
    this.#all.rest();
    this.#near.rest();
    const { picture } = this.#scene;
    const moment = nameOf(this.#jar.replica);
    if (!picture || nameOf(picture) !== moment || document.hidden || this.#jar.link !== "live") return;
    const { far } = this.#coverage;
    if (covers(picture.view, whole(picture.shape)) && !far) return;
    const isEndless = isPlane(camera.jar);
    const changed = () => this.#coverage.emit("change");
    this.#all.want({ size: far && !isEndless ? SIZE.glass : SIZE.map }, moment, () => {
      if (isEndless) this.#followLife();
      changed();
    });
    if (isEndless && far) this.#near.want(this.#queryForGlass(), moment, changed);
    else this.#near.forget();
  }

  /**
   * It stays the same while it holds the glass and little more, so that a small pan asks for nothing.
   * @returns {Query}
   */
  #queryForGlass() {
    const { visible, jar, cellSize } = this.#camera;
    const last = this.#nearView;
    const zoom = last ? cellSize / last.cellSize : 0;
    if (last && covers(last.view, visible) && zoom > 0.8 && zoom < 1.25) return last.query;
    const view = intersect(withMargin(visible), whole(jar));
    const { x, y, width, height } = view;
    const size = clamp(Math.floor((Math.max(width, height) * cellSize) / BLOCK_PIXELS.least), 16, SIZE.glass);
    this.#nearView = { view, cellSize, query: { size, view: [x, y, width, height].join() } };
    return this.#nearView.query;
  }

  /** After Fit the camera keeps all the life on the glass. It also looks for it where a plane opens on bare ground. */
  #followLife() {
    const camera = this.#camera;
    const { map } = this;
    if (!map || this.#scene.held) return;
    const { live_box: life } = map;
    const { visible, framing } = camera;
    const opensBare = !this.#hasOpened && framing === "filled" && !hasLifeIn(map, visible);
    this.#hasOpened = true;
    camera.life = life && withMargin(life);
    if (!life || !camera.life) return;
    const filled = Math.max(camera.life.width / visible.width, camera.life.height / visible.height);
    if (opensBare) camera.show(camera.life, true);
    else if (!covers(visible, life) || filled < LEAST_FILLED) this.#refit();
  }

  #refit = () => {
    const camera = this.#camera;
    if (camera.framing === "whole" && camera.life && isPlane(camera.jar)) camera.show(camera.life, true);
  };

  /** @param {Query} query */
  async #fetch(query) {
    return readOverview(await this.#jar.requestJson("/overview", { query }), isPlane(this.#size));
  }
}

/** The newest answer to a question that keeps changing, with one request under way at a time. */
class Latest {
  /** @type {Overview | null} */
  overview = null;
  /** @type {{query: string, moment: string} | null} */
  #answered = null;
  /** @type {{query: Query, moment: string, onAnswer: () => void} | null} */
  #wanted = null;
  #askedAt = -Infinity;
  #isAsking = false;
  #timesForgotten = 0;
  #timer = 0;
  #fetch;

  /** @param {(query: Query) => Promise<Overview>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
  }

  /** That of the overview. */
  get moment() {
    return this.#answered?.moment;
  }

  /**
   * @param {Query} query
   * @param {string} moment
   * @param {() => void} onAnswer
   */
  want(query, moment, onAnswer) {
    this.#wanted = { query, moment, onAnswer };
    this.#askSoon();
  }

  /** Drops the answer, and one that is on its way. */
  forget() {
    this.overview = null;
    this.#answered = null;
    this.#timesForgotten++;
    this.rest();
  }

  /** Asks no more, until something is wanted again. */
  rest() {
    this.#wanted = null;
  }

  #askSoon() {
    clearTimeout(this.#timer);
    if (this.#isAsking || !this.#wanted) return;
    const isSameQuery = this.#answered?.query === JSON.stringify(this.#wanted.query);
    if (isSameQuery && this.#answered?.moment === this.#wanted.moment) return;
    const wait = this.#askedAt + (isSameQuery ? PAUSE_MS.cells : PAUSE_MS.camera) - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.#askSoon(), wait);
    else this.#ask(this.#wanted);
  }

  /** @param {{query: Query, moment: string, onAnswer: () => void}} wanted */
  async #ask({ query, moment, onAnswer }) {
    this.#isAsking = true;
    const forgotten = this.#timesForgotten;
    const answer = await this.#fetch(query).catch((refusal) => refusal);
    this.#isAsking = false;
    this.#askedAt = performance.now();
    if (answer instanceof Error) {
      // The last overview stays up, and the lamp speaks for the connection.
      this.#askedAt += Math.max(PAUSE_MS.cells, /** @type {{retryAfterMs?: number}} */ (answer).retryAfterMs ?? 0);
    } else if (forgotten === this.#timesForgotten) {
      this.overview = answer;
      this.#answered = { query: JSON.stringify(query), moment };
      onAnswer();
    }
    this.#askSoon();
  }
}

/** @param {import("../link/messages.js").Moment} moment */
function nameOf({ seq, generation }) {
  return `${seq},${generation}`;
}

/** @param {Rect} rect */
function withMargin(rect) {
  const margin = (/** @type {number} */ side) => Math.max(MARGIN.least, Math.ceil(MARGIN.share * side));
  const [across, down] = [margin(rect.width), margin(rect.height)];
  return { x: rect.x - across, y: rect.y - down, width: rect.width + 2 * across, height: rect.height + 2 * down };
}
