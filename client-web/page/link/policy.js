/** What a jar's policy allows. The server decides; the page only explains in advance. */

/** @import { Status } from "./messages.js" */

export const DRAWING = ["toggle", "set", "stamp", "patch"];

/**
 * @param {Pick<Status, "policy" | "rested">} status
 * @param {string} role
 * @param {string} command its `type`
 */
export function permits({ policy, rested }, role, command) {
  if (role === "keeper" || command === "sign") return true;
  if (policy === "draw") return DRAWING.includes(command) || (command === "start" && rested);
  // Under a policy that this page does not know, it is for the server to refuse.
  return policy !== "watch";
}
