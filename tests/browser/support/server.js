/** A real lifejar server on a free port, which stops when its test ends. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const BINARY = process.env.LIFEJAR_BIN ?? fileURLToPath(new URL("../../../target/debug/lifejar", import.meta.url));
export const OPERATOR_KEY = "operator-key-for-tests";

/**
 * @param t the test, or anything with an `after`
 * @param {string} flags for `lifejar serve`
 * @param {{limits?: boolean, binary?: string, key?: string}} options `limits` leaves the rate limits on
 */
export async function startServer(t, flags = "", { limits = false, binary = BINARY, key = OPERATOR_KEY } = {}) {
  assert.ok(existsSync(binary), `${binary} is missing: run \`cargo build\`, or set LIFEJAR_BIN`);
  const data = mkdtempSync(join(tmpdir(), "lifejar-browser-"));
  const server = new Server(binary, [
    ...["--data", data, "--key", key],
    ...(limits ? [] : ["--no-rate-limits"]),
    ...flags.split(" ").filter(Boolean),
  ]);
  t.after(async () => {
    await server.stop();
    rmSync(data, { recursive: true });
  });
  await server.start();
  return server;
}

/** A stopped jar that holds only these cells. */
export async function startWith(t, cells, flags = "--width 32 --height 32") {
  const server = await startServer(t, `--paused ${flags}`);
  await server.command({ type: "clear" });
  if (cells.length > 0) await server.command({ type: "set", cells, alive: true });
  return server;
}

class Server {
  url = "http://127.0.0.1:0";
  #binary;
  #flags;
  #process;

  constructor(binary, flags) {
    this.#binary = binary;
    this.#flags = flags;
  }

  /** After `stop`, it comes back on the same port with the same data. */
  async start() {
    this.#process = spawn(this.#binary, ["serve", "--listen", new URL(this.url).host, ...this.#flags]);
    let complaints = "";
    this.#process.stderr.on("data", (text) => {
      complaints = (complaints + text).slice(-2000);
    });
    for await (const line of createInterface(this.#process.stdout)) {
      const [, url] = line.match(/^lifejar listening on (\S+)/) ?? [];
      if (!url) continue;
      this.url = url;
      this.#process.stdout.resume();
      return;
    }
    assert.fail(`the server did not start: ${complaints}`);
  }

  /** Its connections stay open, and nothing is answered, until `thaw`. */
  freeze() {
    this.#process.kill("SIGSTOP");
  }

  thaw() {
    this.#process.kill("SIGCONT");
  }

  async stop() {
    if (this.#process.exitCode !== null || this.#process.signalCode !== null) return;
    this.thaw();
    this.#process.kill();
    await once(this.#process, "exit");
  }

  /** A request as the operator, which must succeed. */
  async request(path, { json, method = json ? "POST" : "GET" } = {}) {
    const headers = { Authorization: `Bearer ${OPERATOR_KEY}`, "Content-Type": "application/json" };
    const response = await fetch(this.url + path, { method, headers, body: json && JSON.stringify(json) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  }

  command(json, jar = "main") {
    return this.request(`/api/jars/${jar}/commands`, { json });
  }

  /** Brings cells to life in a colour. */
  paint(cells, colour, jar = "main") {
    return this.request(`/api/jars/${jar}/commands?colour=${colour}`, { json: { type: "set", cells, alive: true } });
  }

  status(jar = "main") {
    return this.request(`/api/jars/${jar}?protocol=2`);
  }

  /** The live cells as `[x, y]`, row by row. */
  async cells(jar = "main") {
    const rows = await this.request(`/api/jars/${jar}/pattern?format=json`);
    return rows.flatMap((row, y) => row.flatMap((alive, x) => (alive ? [[x, y]] : [])));
  }
}
