import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

export const PATIENCE_MS = 20_000;

/** Waits until `read` gives what is expected: an equal value, or text that matches a pattern. */
export async function eventually(read, expected = true) {
  const matches = (value) => (expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected));
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await read();
    if (matches(value)) return;
    if (Date.now() > deadline) (expected instanceof RegExp ? assert.match : assert.deepEqual)(value, expected);
    await pause(30);
  }
}
