/** What a link can ask for after its `#`: `key=KEY`, `at=X,Y,CELL_SIZE`, `moment=SEQ,GENERATION` and `pattern=RLE`. */

import { t } from "./lang/index.js";
import { attempt, notify } from "./machine/notices.js";
import { takeFile } from "./tools/intake.js";

/** @import { App } from "./app.js" */

/** Takes a keeper's key out of the address, where it could be seen on a projector or passed on by mistake. */
export function takeLinkedKey() {
  const params = new URLSearchParams(location.hash.slice(1));
  const key = params.get("key");
  params.delete("key");
  const rest = String(params);
  if (key !== null) history.replaceState(null, "", location.pathname + (rest && `#${rest}`));
  return key;
}

/** @param {App} app */
export function followLink(app) {
  const { jar, camera, scene } = app;

  async function follow() {
    const params = new URLSearchParams(location.hash.slice(1));
    /** @type {(name: string, count: number) => number[] | null} */
    const numbers = (name, count) => {
      const values = params.get(name)?.split(",").map(Number);
      return values?.length === count && values.every((value) => value >= 0 && value < Infinity) ? values : null;
    };
    const at = numbers("at", 3);
    const moment = numbers("moment", 2);
    const pattern = params.get("pattern");
    if (moment) await attempt(scene.visit({ seq: moment[0], generation: moment[1] }));
    if (at) camera.goTo({ x: at[0], y: at[1] }, at[2]);
    if (pattern) await attempt(takeFile(app, pattern));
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
  addEventListener("hashchange", () => {
    const key = takeLinkedKey();
    if (key) attempt(jar.authenticate(key));
    follow();
  });
}
