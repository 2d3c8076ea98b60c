/** What a link can ask for after its `#`: `key=KEY`, `at=X,Y,CELL_SIZE`, `moment=SEQ,GENERATION` and `pattern=RLE`. */

import { isPlane, ORIGIN } from "./base/geometry.js";
import { t } from "./lang/index.js";
import { compareMoments } from "./link/messages.js";
import { attempt, notify } from "./machine/notices.js";

/** @import { App } from "./app.js" */

/**
 * Takes a part out of the address, and gives its value.
 * @param {string} name
 */
function takeOut(name) {
  const parts = location.hash.slice(1).split("&");
  const value = new URLSearchParams(parts.join("&")).get(name);
  const rest = parts.filter((part) => !new URLSearchParams(part).has(name)).join("&");
  if (value !== null) history.replaceState(history.state, "", location.pathname + (rest && `#${rest}`));
  return value;
}

/** A keeper's key does not stay in the address, where it could be seen on a projector or passed on by mistake. */
export function takeLinkedKey() {
  return takeOut("key");
}

/** @param {App} app */
export function followLink(app) {
  const { jar, camera, scene } = app;
  /** The moment in the address, while it is on the glass. @type {import("./link/messages.js").Moment | null} */
  let linkedMoment = null;

  /** An address that names a moment which is no longer shown would bring it back at a reload, or in a copy. */
  function forgetLeftMoment() {
    if (!linkedMoment || (scene.held && compareMoments(scene.held, linkedMoment) === 0)) return;
    linkedMoment = null;
    takeOut("moment");
  }

  async function follow() {
    linkedMoment = null;
    const params = new URLSearchParams(location.hash.slice(1));
    /** @type {(name: string, count: number, least?: number) => number[] | null} */
    const numbers = (name, count, least = 0) => {
      const values = params.get(name)?.split(",").map(Number);
      return values?.length === count && values.every((value) => value >= least && value < Infinity) ? values : null;
    };
    const moment = numbers("moment", 2);
    const pattern = params.get("pattern");
    if (moment) {
      const [seq, generation] = moment;
      await attempt(scene.visit({ seq, generation }));
      linkedMoment = { seq, generation };
      forgetLeftMoment();
    }
    const zero = isPlane(camera.jar) ? ORIGIN : 0;
    const at = numbers("at", 3, -zero);
    if (at) camera.goTo({ x: zero + at[0], y: zero + at[1] }, Math.max(0, at[2]));
    if (pattern) await app.editor.take(pattern);
  }

  const arriving = new AbortController();
  jar.on(
    "link",
    () => {
      if (jar.link !== "live") return;
      arriving.abort();
      follow();
    },
    arriving.signal,
  );
  jar.on("keyRefused", () => notify(t("notice.keyRefused"), { lasting: true }));
  scene.on("held", forgetLeftMoment);
  addEventListener("hashchange", () => {
    const key = takeLinkedKey();
    if (key) attempt(jar.keeperKey.enter(key));
    follow();
  });
}
