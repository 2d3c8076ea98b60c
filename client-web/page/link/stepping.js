/** Which jars this page can run by itself. Of the others it asks for every changed cell. */

import { parseRule } from "../wire/stepper.js";

/**
 * The rule as the stepper takes it, or null where the rule or the edge is one that this page does not know.
 * @param {{rule: string, edge: string}} shape
 */
export function runnableRule({ rule, edge }) {
  if (edge !== "torus" && edge !== "dead") return null;
  try {
    return parseRule(rule);
  } catch {
    return null;
  }
}
