/** The package as a TypeScript program sees it. `npm run types` checks this, and nothing runs it. */

import { connect, Refusal } from "lifejar";
import * as client from "../page/client.js";

export const refusal: Refusal = new client.Refusal({ code: "offline" });

export async function play(): Promise<number | undefined> {
  const jar = await connect("ws://127.0.0.1:8080", { name: "Jay", feeds: ["log"] });
  jar.on("message", ({ type, entries }) => type === "log" && entries.length);
  // @ts-expect-error: a stamp needs a place
  jar.stamp("glider");
  // @ts-expect-error: there is no such event
  jar.on("frames", () => {});
  try {
    const { undo } = await jar.set(jar.liveCells(), { alive: false });
    return undo && (await jar.restore(undo)).generation + jar.status.rate;
  } catch (error) {
    return error instanceof Refusal ? error.retryAfterMs : undefined;
  }
}
