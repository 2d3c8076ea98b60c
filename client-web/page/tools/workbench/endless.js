/** Making a jar endless or giving it an edge again, and the offer of an endless jar for what does not fit. */

import { isPlane } from "../../base/geometry.js";
import { t } from "../../lang/index.js";
import { request } from "../../link/http.js";
import { createJar, keeperPath, LONGEST_TITLE, unguessableName } from "../../link/jars.js";
import { mayMakeJars } from "../../link/makers.js";
import { blocked, Refusal } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { growthFor } from "./room.js";

/** @import { App } from "../../app.js" */
/** @import { Jar } from "../../link/jar.js" */
/** @import { Size } from "./room.js" */

/** What a plane becomes when it is given an edge and no size. */
export const USUAL_SIZE = { width: 128, height: 128 };

/**
 * Why this visitor may not make the jar endless, or give it an edge, or null.
 * @param {Jar} jar
 */
export function forbidsEndless(jar) {
  return jar.forbids("configure") ?? (jar.you.role === "keeper" ? null : t("endless.keeperOnly"));
}

/**
 * Sets the jar's edge. It asks before it cuts a plane down. Rejects with a `Refusal`.
 * @param {App} app
 * @param {string} edge
 * @param {Size} [size] for a plane that gets an edge
 */
export async function setEdge({ jar, deeds }, edge, size = USUAL_SIZE) {
  const wasPlane = isPlane(jar.replica.shape);
  if (wasPlane === (edge === "plane")) return deeds.configure({ edge });
  const forbidden = forbidsEndless(jar);
  if (forbidden) throw blocked(forbidden);
  if (!wasPlane) return deeds.configure({ edge });
  const cuts = jar.replica.population > 0;
  if (cuts && !(await ask(t("endless.cutQuestion", size), { cut: t("endless.cut") }))) return null;
  return deeds.configure({ edge, ...size });
}

/**
 * Asks what to do about a pattern that does not fit. A keeper is offered to make this jar endless, and anyone else a
 * new endless jar of their own, which they are then taken to.
 * @param {App} app
 * @param {Size} needs
 * @param {object} pattern
 * @param {string | null} [pattern.name]
 * @param {() => Blob | string} pattern.file
 * @param {string} [pattern.problem] why growing the jar is no way
 * @param {boolean} [pattern.replaces] whether it would take the place of this jar's cells
 * @returns {Promise<Size | "endless" | null>} what this jar is to become
 */
export async function askForRoom(app, needs, { name, file, problem, replaces }) {
  const { jar } = app;
  /** @type {{size?: Size, question: string}} */
  const { size, question } = problem
    ? { question: problem }
    : await growthFor(jar, needs).catch((refusal) => {
        if (!(refusal instanceof Refusal && refusal.code === "blocked")) throw refusal;
        return { question: refusal.message };
      });
  const way = forbidsEndless(jar) ? (await mayMakeJars(jar)) && "new" : "here";
  if (!way && !size) throw blocked(question);
  /** @type {Record<string, string>} */
  const choices = { ...(size && { grow: t("pattern.grow") }), ...(way && { [way]: t(`endless.${way}`) }) };
  const sentences = [
    question,
    way && t(`endless.${way}.offer`),
    way === "here" && replaces && t("ghost.replaceQuestion"),
  ];
  const answer = await ask(sentences.filter(Boolean).join(" "), choices);
  if (answer === "new") await openInNewJar(jar, name, file());
  return answer === "here" ? "endless" : (answer === "grow" && size) || null;
}

/**
 * @param {Jar} jar
 * @param {string | null | undefined} patternName
 * @param {Blob | string} body
 */
async function openInNewJar(jar, patternName, body) {
  const title = [...(patternName?.trim() || t("endless.title"))].slice(0, LONGEST_TITLE).join("");
  const settings = { name: unguessableName("endless"), title, listed: false, policy: "open", edge: "plane" };
  const made = await createJar(settings, jar);
  const [path, { key }] = [`/api/jars/${made.name}`, made];
  await request(`${path}/pattern`, { method: "PUT", body, key, query: { name: jar.you.name } }).catch(
    async (refusal) => {
      // An empty jar would only use up one of the few that an address may make.
      await request(path, { method: "DELETE", key }).catch(() => {});
      throw refusal;
    },
  );
  location.assign(keeperPath(made));
}
