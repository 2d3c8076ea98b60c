/** The form for a new jar, and then its links. */

import { field, fill, h, hint, key, row, section } from "../base/dom.js";
import { t } from "../lang/index.js";
import { request } from "../link/http.js";
import { copyOf, createJar, keeperPath, LONGEST_NAME, LONGEST_TITLE, nameFrom, unguessableName } from "../link/jars.js";
import { attempt } from "../machine/notices.js";
import { form } from "./form.js";
import { choiceCards, choices, FAIR_ALLOWANCE, keeperLink, listedSwitch, visitorLink } from "./jar-fields.js";

const SIDES = [32, 64, 128, 256, 512];
const USUAL_SIDE = 128;

/** The settings of each kind of jar. Its keeper can change any of them later. @type {Record<string, object>} */
const PRESETS = {
  playground: { policy: "open", on_stale: "sow" },
  game: { policy: "draw", allowance: FAIR_ALLOWANCE, on_stale: "sow" },
  show: { policy: "watch" },
  plain: { policy: "open", coloured: false },
};

/**
 * @param {HTMLElement} body whose contents it replaces
 * @param {import("../app.js").App} app
 */
export function showNewJar(body, app) {
  const title = h("input", { required: true, maxlength: LONGEST_TITLE, placeholder: t("jars.titleExample") });
  const name = h("input", { required: true, maxlength: LONGEST_NAME, autocapitalize: "off", spellcheck: "false" });
  const preset = choiceCards("preset", Object.keys(PRESETS));
  const start = choices("jars.start", ["soup", "empty", "copy"]);
  const side = h(
    "select",
    {},
    ...SIDES.map((value) => h("option", { value, selected: value === USUAL_SIDE }, `${value}×${value}`)),
    h("option", { value: "plane" }, t("endless.title")),
  );
  const listed = h("input", { type: "checkbox", checked: true });
  const fallbackName = unguessableName("jar");
  let namedByHand = false;

  preset.value = "playground";
  title.oninput = () => {
    if (namedByHand) return;
    name.value = nameFrom(title.value) || fallbackName;
    name.setCustomValidity("");
  };
  name.oninput = () => {
    namedByHand = name.value !== "";
    name.setCustomValidity(/^[a-z0-9-]*$/.test(name.value) ? "" : t("jars.nameRule"));
  };
  start.onchange = () => {
    side.disabled = start.value === "copy";
  };

  async function create() {
    const size = side.value === "plane" ? { edge: "plane" } : { width: Number(side.value), height: Number(side.value) };
    const cells = start.value === "copy" ? copyOf(app) : size;
    const settings = {
      name: name.value,
      title: title.value,
      listed: listed.checked,
      ...PRESETS[preset.value],
      ...cells,
    };
    const jar = await createJar(settings, app.jar).catch((refusal) => {
      if (refusal.code !== "exists") throw refusal;
      name.setCustomValidity(t("jars.nameTaken"));
      name.reportValidity();
    });
    if (!jar) return;
    // The jar exists by now, so its links are shown even if it cannot be seeded.
    if (start.value === "soup") await attempt(seedAndStart(jar, app.jar.you.name));
    showLinks(body, jar, title.value);
  }

  const keys = row(
    h("button", { class: "key primary" }, t("jars.create")),
    key(t("common.cancel"), () => app.drawers.open("jars")),
  );
  const fields = [field(t("jars.title"), title), field(t("jars.name"), name), preset.element];
  const contents = row(field(t("jars.start"), start), field(t("jars.size"), side));
  fill(body, section(t("jars.new"), form("column", create, ...fields, contents, listedSwitch(listed), keys)));
  title.focus();
}

/**
 * @param {{name: string, key: string}} jar
 * @param {string} actor whom the log names
 */
async function seedAndStart({ name, key }, actor) {
  const query = { name: actor };
  for (const type of ["reseed", "start"]) await request(`/api/jars/${name}/commands`, { json: { type }, key, query });
}

/**
 * @param {HTMLElement} body
 * @param {{name: string, key: string}} jar
 * @param {string} title
 */
function showLinks(body, jar, title) {
  const go = h("a", { class: "key primary", href: keeperPath(jar) }, t("jars.go"));
  const news = h("p", { class: "card" }, h("strong", {}, h("bdi", {}, title)), h("br"), t("jars.created"));
  fill(body, news, visitorLink(jar.name), keeperLink(jar), go, hint(t("jars.createdHint")));
  // On a phone, scrolling to it would leave only the keeper's link in sight, to be sent to friends by mistake.
  go.focus({ preventScroll: true });
  body.scrollTop = 0;
}
