/** Which jars this page can run by itself. Of the others it asks for every changed cell. */

import { knownRule } from "../wire/rule.js";

/**
 * The rule as the stepper takes it, or null where the rule or the edge is one that this page does not know.
 * @param {{rule: string, edge: string}} shape
 */
export function runnableRule({ rule, edge }) {
  return ["torus", "dead", "plane"].includes(edge) ? knownRule(rule) : null;
}
