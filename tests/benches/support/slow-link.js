/** A proxy on loopback that behaves as a slow network does, for HTTP and WebSockets alike. */

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** What a packet carries, and what its headers add. */
const PACKET = { payload: 1448, headers: 52 };

/**
 * All connections share one line each way, and take turns on it packet by packet. A new connection first waits a round
 * trip, as for TCP's handshake. Nothing is lost, and there is no slow start.
 * @param {string} upstream the server's URL
 * @param {{roundTripMs: number, bitsPerSecond: number}} network
 * @returns its `url`, the counts of `requests` and of `bytes` sent to the browser, `hangUp()` to end every connection,
 *   and `close()`
 */
export async function startSlowLink(upstream, network) {
  const { hostname, port } = new URL(upstream);
  const [up, down] = [new Line(network), new Line(network)];
  const sockets = [];
  const link = { requests: 0, bytes: 0 };
  const proxy = createServer({ noDelay: true }, (browser) => {
    const server = connect({ host: hostname, port, noDelay: true });
    sockets.push(browser, server);
    up.carry(browser, server, performance.now() + network.roundTripMs);
    down.carry(server, browser, 0);
    browser.on("data", (chunk) => {
      if (chunk.toString("latin1", 0, 5) === "GET /") link.requests++;
    });
    server.on("data", (chunk) => {
      link.bytes += chunk.length;
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const hangUp = () => {
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  return Object.assign(link, { url: `http://127.0.0.1:${proxy.address().port}`, hangUp, close: () => proxy.close() });
}

class Line {
  /** The connections that have something to send, in the order of their turns. */
  #waiting = new Set();
  #freeAt = 0;
  #isBusy = false;
  #network;

  constructor(network) {
    this.#network = network;
  }

  /** Passes on what one socket says to another, from the time `opensAt`. */
  carry(from, to, opensAt) {
    const flow = { to, packets: [] };
    const opened = new Promise((resolve) => at(opensAt, resolve));
    const send = async (packet) => {
      await opened;
      flow.packets.push(packet);
      this.#waiting.add(flow);
      if (this.#isBusy) return;
      this.#freeAt = performance.now();
      this.#sendNext();
    };
    from.on("data", (chunk) => {
      for (let start = 0; start < chunk.length; start += PACKET.payload) {
        send(chunk.subarray(start, start + PACKET.payload));
      }
    });
    from.on("close", () => send(Buffer.alloc(0)));
    // A reset is followed by `close`.
    from.on("error", () => {});
  }

  #sendNext() {
    const [flow] = this.#waiting;
    this.#isBusy = flow !== undefined;
    if (!flow) return;
    const packet = flow.packets.shift();
    this.#waiting.delete(flow);
    if (flow.packets.length > 0) this.#waiting.add(flow);
    // Counted from the last packet's end, so that late timers do not add up.
    this.#freeAt += (8000 * (packet.length + PACKET.headers)) / this.#network.bitsPerSecond;
    const arrival = new Promise((resolve) => at(this.#freeAt + this.#network.roundTripMs / 2, resolve));
    // Timers that are due together may fire in any order.
    flow.delivered = Promise.all([flow.delivered, arrival]).then(() =>
      packet.length > 0 ? flow.to.write(packet) : flow.to.end(),
    );
    at(this.#freeAt, () => this.#sendNext());
  }
}

function at(time, action) {
  const wait = time - performance.now();
  if (wait > 0) setTimeout(action, wait);
  else queueMicrotask(action);
}
