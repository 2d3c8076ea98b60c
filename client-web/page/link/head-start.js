/** A WebSocket that is opened before anything can listen to it. */

/** Some seconds of a fast jar. After more, a new snapshot is quicker than catching up. */
const MOST_HELD = 100;

export class HeadStart {
  /** What it has said so far. @type {(MessageEvent | CloseEvent)[]} */
  held = [];
  /** Null once it has been given up. @type {WebSocket | null} */
  socket;

  /** @param {string} address */
  constructor(address) {
    const socket = new WebSocket(address);
    socket.binaryType = "arraybuffer";
    socket.onmessage = socket.onclose = (/** @type {MessageEvent | CloseEvent} */ event) => {
      if (this.held.push(event) <= MOST_HELD) return;
      socket.onmessage = socket.onclose = null;
      socket.close();
      this.socket = null;
      this.held = [];
    };
    this.socket = socket;
  }
}
