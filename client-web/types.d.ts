/** All that the npm package offers. `page/client.js` is checked against it. Coordinates are the jar's: x runs right and y down. */

/**
 * Joins a jar, and resolves once its cells are here. Rejects with a `Refusal`.
 * @param url a server's address or a link to a jar; a keeper's link gives its key too
 */
export function connect(url?: string, options?: Options): Promise<Jar>;

export interface Options {
  /** `main` by default. */
  jar?: string;
  /** Makes this client a keeper. */
  key?: string;
  /** What others see. */
  name?: string;
  /** 0 to 8; by default the one that the fewest others have. */
  colour?: number;
  /** The part to mirror; by default up to 4,096² cells about the middle. */
  view?: Rect;
  /** Such as `log`. Their messages are `message` events. */
  feeds?: string[];
  /** The milliseconds for which a rate limit is waited out, or a lost connection tried again. */
  patience?: number;
}

/**
 * A connection to a jar, with a mirror of its cells. A command waits out rate limits, and resolves once the mirror shows
 * it, or rejects with a `Refusal`.
 */
export interface Jar {
  /** The connection's state, which is `live` while commands can be given. */
  readonly link: string;
  readonly status: Status;
  /** The rectangle that is mirrored. */
  readonly view: Rect;
  readonly seq: number;
  readonly generation: number;
  /** Of the whole jar. */
  readonly population: number;
  /** The mirror's live cells of each colour, wild first. */
  readonly tally: number[];
  /** That of the cells which this client brings to life. */
  readonly colour: number;

  get(x: number, y: number): boolean;
  colourAt(x: number, y: number): number;
  /** 0 for dead, 1 for alive, and more for dying. */
  stateAt(x: number, y: number): number;
  liveCells(): Cell[];

  toggle(x: number, y: number, more?: Fields): Promise<Ack>;
  set(cells: Cell[], more?: Fields): Promise<Ack>;
  stamp(pattern: Pattern, x: number, y: number, more?: Fields): Promise<Ack>;
  patch(rect: Rect, more?: Fields): Promise<Ack>;
  start(more?: Fields): Promise<Ack>;
  stop(more?: Fields): Promise<Ack>;
  step(count?: number, more?: Fields): Promise<Ack>;
  jump(generation: number, more?: Fields): Promise<Ack>;
  clear(more?: Fields): Promise<Ack>;
  reseed(more?: Fields): Promise<Ack>;
  load(pattern: Pattern, more?: Fields): Promise<Ack>;
  configure(settings: Fields): Promise<Ack>;
  restore(moment: Moment, more?: Fields): Promise<Ack>;
  /** Mirrors this part from now on. The server widens it. */
  look(view: Rect): Promise<Ack>;
  /** Sends any message of the protocol. */
  send(message: { type: string } & Fields): Promise<Ack>;

  /** Resolves once the condition holds, which is tried now and after every frame. Rejects if the connection ends. */
  until(condition: () => unknown): Promise<void>;
  /** Listens until the signal is aborted. */
  on<Name extends keyof Events>(
    names: Name | Name[],
    listener: (detail: Events[Name]) => void,
    signal?: AbortSignal,
  ): void;
  /** A Node program does not end while a connection is open. */
  close(): void;
}

export type Events = { frame: undefined; status: undefined; link: undefined; message: Message };

/** A request that did not succeed. */
export class Refusal extends Error {
  private constructor();
  /** One of the protocol's error codes, or `offline`. */
  code: string;
  /** Why, for a program to read. */
  cause: Message | undefined;
  retryAfterMs: number | undefined;
  /** The size of jar that a pattern needs. */
  needs: { width: number; height: number } | undefined;
  /** Given only where the allowance is the cause. */
  allowanceLeft: number | undefined;
}

export type Cell = [x: number, y: number];
export type Rect = { x: number; y: number; width: number; height: number };
export type Moment = { seq: number; generation: number };
/** A name from the library, a pattern file's text, or rows of 0 and 1. */
export type Pattern = string | number[][];
/** Further fields of a message, such as `at`. */
export type Fields = Record<string, unknown>;
// biome-ignore lint/suspicious/noExplicitAny: its fields depend on its type, and later servers add more
export type Message = { type: string; [field: string]: any };

export interface Ack extends Moment {
  /** The moment to restore, to take the command back. */
  undo?: Moment;
  seed?: number;
  warning?: string;
  allowance_left?: number;
}

export interface Status {
  width: number;
  height: number;
  edge: string;
  rule: string;
  running: boolean;
  /** Why it stopped. */
  reason: string | null;
  rested: boolean;
  rate: number;
  policy: string;
  on_still: string;
  on_stale: string;
  title: string | null;
  available: boolean;
  coloured?: boolean;
  allowance?: number;
}
