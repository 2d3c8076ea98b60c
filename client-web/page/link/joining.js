/** What the page asks for when it joins a jar. */

import { ROOT } from "../base/address.js";
import { WILD } from "../base/colour.js";
import { deviceToken, rememberedColour, visitorName } from "./identity.js";
import { PROTOCOL } from "./messages.js";

/** The server clips it: a jar of ordinary size arrives whole, and of a huge one only a corner. */
const FIRST_VIEW = "0,0,1024,1024";

const device = deviceToken();

/**
 * @param {string} jar
 * @param {{frames?: string, name?: string, colour?: number, isOnlooker?: boolean}} [visit] without a name or a colour,
 *   the visitor has those that the browser remembers
 */
export function socketAddress(jar, { frames = "predicted", name, colour, isOnlooker = false } = {}) {
  const query = new URLSearchParams({
    protocol: String(PROTOCOL),
    jar,
    frames,
    feeds: "presence,hands,log,vitals,tally",
    view: FIRST_VIEW,
    device,
    name: name || visitorName(),
  });
  const wanted = isOnlooker ? WILD : colour || rememberedColour(jar);
  if (wanted || isOnlooker) query.set("colour", String(wanted));
  return `${ROOT.replace("http", "ws")}/ws?${query}`;
}
