/** The shelf of this server's jars, and the ways to get one of one's own. */

import { field, fill, h, hint, key, row, section, setText } from "../base/dom.js";
import { isPlane } from "../base/geometry.js";
import { matches } from "../base/text.js";
import { overviewThumbnail } from "../glass/thumbnail.js";
import { language, t, wordFor } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { jarPath, keyFor } from "../link/identity.js";
import { listJars } from "../link/jars.js";
import { mayMakeJars } from "../link/makers.js";
import { takeSample } from "../link/sample.js";
import { attempt, explain } from "../machine/notices.js";
import { embedSection } from "./embed.js";
import { showNewJar } from "./new-jar.js";
import { jarOnShelf, shelf } from "./shelf.js";

/** @import { JarSummary } from "../link/jars.js" */

const THUMBNAIL_PIXELS = 96;
/** Each jar on show costs a request for its picture. The others are found by searching. */
const MOST_SHOWN = 24;

/** @type {import("./index.js").Mount} */
export async function mount(body, app, closed) {
  const search = h("input", { type: "search", oninput: render });
  const searching = field(t("jars.search"), search);
  const shelves = h("div", { class: "column" });
  const remark = h("p", { class: "hint", role: "status" });
  const create = key(t("jars.new"), () => showNewJar(body, app), { icon: "jar", primary: true });
  const sample = key(t("time.sample"), () => attempt(takeSample(app)));
  /** @type {JarSummary[]} */
  let jars = [];
  /** Kept between searches, with their pictures. @type {Map<string, HTMLElement>} */
  const items = new Map();

  /** @param {JarSummary} jar */
  function itemOf(jar) {
    const item = items.get(jar.name) ?? shelved(jar, jar.name === app.jar.name, closed);
    items.set(jar.name, item);
    return item;
  }

  function render() {
    const found = jars.filter(({ name, title }) => matches(`${name} ${title ?? ""}`, search.value));
    const shown = found.slice(0, MOST_SHOWN);
    const groups = { yours: shown.filter(isKept), others: shown.filter((jar) => !isKept(jar)) };
    const sections = Object.entries(groups).map(
      ([group, members]) => members.length > 0 && section(t(`jars.${group}`), shelf(members.map(itemOf))),
    );
    fill(shelves, ...sections);
    searching.hidden = jars.length <= MOST_SHOWN / 2;
    const more = found.length - shown.length;
    setText(remark, found.length === 0 ? t("jars.none") : more > 0 ? t("jars.more", { count: more }) : "");
  }

  searching.hidden = true;
  const making = (await mayMakeJars(app.jar)) ? [row(create, sample), hint(t("jars.hint"))] : [hint(t("jars.closed"))];
  body.append(h("div", { class: "column" }, ...making), searching, shelves, remark, embedSection(app.jar));
  try {
    const rank = (/** @type {JarSummary} */ jar) => (isKept(jar) ? 2 : Number(jar.name === "main"));
    jars = (await listJars(closed)).sort((a, b) => rank(b) - rank(a) || b.viewers - a.viewers);
    render();
  } catch (error) {
    setText(remark, await explain(error));
  }
}

/** @param {JarSummary} jar */
function isKept({ name }) {
  return keyFor(name) !== "";
}

/**
 * @param {JarSummary} jar
 * @param {boolean} isHere
 * @param {AbortSignal} signal
 */
function shelved({ name, title, listed, viewers, policy, width, height }, isHere, signal) {
  const contents = h("span");
  requestJson(`/api/jars/${name}/overview`, { query: { size: 128 }, signal }).then(
    (overview) => contents.replaceWith(overviewThumbnail(overview, isPlane({ width }), THUMBNAIL_PIXELS)),
    // The link is as good without its picture.
    () => contents.remove(),
  );
  const facts = [
    isPlane({ width }) ? t("edge.plane") : `${width}×${height}`,
    policy !== "open" && wordFor("policy", policy).toLocaleLowerCase(language()),
    !listed && t("jars.unlisted"),
    viewers > 0 && t("jars.viewers", { count: viewers }),
  ];
  const parts = jarOnShelf({
    contents,
    name: title ?? name,
    tag: isHere && t("jars.here"),
    note: facts.filter(Boolean).join(" · "),
  });
  return h("li", {}, h("a", { class: "shelved", href: jarPath(name), "aria-current": isHere && "page" }, ...parts));
}
