/** Tells the others where this visitor points, and on a plane where they are, so that "Go to" finds them. */

import { throttled } from "../base/animation.js";
import { contains, isPlane } from "../base/geometry.js";

/** @import { App } from "../app.js" */
/** @import { Point } from "../base/geometry.js" */

const SEND_EVERY_MS = 120;
/** The server passes on 16 cursors at a time, each for five seconds. So a crowd tells a newcomer in turns. */
const TURN = { visitors: 12, ms: 5000 };
/** A watcher tells their place once the glass rests, and soon takes it back, to leave room for real cursors. */
const WATCHER = { restMs: 600, showMs: 1000 };

/** @param {App} app */
export function mountOwnCursor({ jar, scene, camera, editor }) {
  let sent = "";
  let watcherTimer = 0;
  let turnTimer = 0;

  /** "Go to" is offered only for those whom the server lists. */
  const placeInList = () => jar.presence.visitors.findIndex(({ id }) => id === jar.you.id);

  /** @param {Point | null} cell */
  function send(cell) {
    const { x, y } = cell && !scene.held ? cell : { x: null, y: null };
    if (sent === `${x},${y}` || jar.presence.count < 2 || jar.link !== "live" || jar.muted) return;
    sent = `${x},${y}`;
    // A lost cursor is not worth a word.
    jar.send({ type: "cursor", x, y }).catch(() => {});
  }

  /** On a plane, whoever points at nothing is at the middle of their glass. */
  function tell() {
    const { aim } = editor;
    const middle = isPlane(camera.jar) ? camera.middle : null;
    if (!jar.forbids("toggle")) return send(aim && contains(camera.visible, aim) ? aim : middle);
    if (!middle || placeInList() < 0) return;
    clearTimeout(watcherTimer);
    watcherTimer = setTimeout(() => {
      send(middle);
      watcherTimer = setTimeout(send, WATCHER.showMs, null);
    }, WATCHER.restMs);
  }

  const tellSoon = throttled(tell, SEND_EVERY_MS);
  editor.on("aim", () => jar.forbids("toggle") || tellSoon());
  camera.on("move", () => isPlane(camera.jar) && tellSoon());
  jar.on("presence", () => {
    if (!isPlane(camera.jar) || placeInList() < 0 || turnTimer) return;
    const tellAgain = () => {
      turnTimer = 0;
      sent = "";
      tellSoon();
    };
    turnTimer = setTimeout(tellAgain, Math.floor(placeInList() / TURN.visitors) * TURN.ms);
  });
}
