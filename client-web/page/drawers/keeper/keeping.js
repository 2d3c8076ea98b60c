/** What only a keeper may do, and the way to become one. */

import { field, h, hint, key, row, section } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { jarPath } from "../../link/identity.js";
import { LONGEST_TITLE } from "../../link/jars.js";
import { blocked } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { attempt, notify } from "../../machine/notices.js";
import { form } from "../form.js";
import { keeperLink, listedSwitch } from "../jar-fields.js";
import { gameSection } from "./game.js";

/** @import { Jar } from "../../link/jar.js" */

/** @param {Jar} jar */
export function keySection(jar) {
  const secret = h("input", { type: "password", required: true, autocomplete: "current-password" });
  async function unlock() {
    // A whole keeper link is as likely to be pasted as the key in it.
    const text = secret.value.trim();
    await jar.keeperKey.enter(new URLSearchParams(text.split("#")[1]).get("key") ?? text).catch((refusal) => {
      throw refusal.code === "forbidden" ? blocked(t("keeper.wrongKey")) : refusal;
    });
  }
  const fields = form("row", unlock, field(t("keeper.key"), secret), h("button", { class: "key" }, t("keeper.unlock")));
  return section(t("keeper.areYou"), fields, hint(t("keeper.keyHint")));
}

/**
 * @param {Jar} jar
 * @param {AbortSignal} ended
 */
export function keeperSections(jar, ended) {
  return [gameSection(jar, ended), listingSection(jar, ended), keysSection(jar)];
}

/**
 * @param {Jar} jar
 * @param {AbortSignal} ended
 */
function listingSection(jar, ended) {
  const title = h("input", { maxlength: LONGEST_TITLE });
  const listed = h("input", { type: "checkbox", disabled: true });

  /** @param {{title?: string, listed?: boolean}} json */
  const change = (json) => jar.request("", { method: "PATCH", json });
  const retitle = () => change({ title: title.value }).then(() => notify(t("keeper.retitled")));

  listed.onchange = async () => {
    const wanted = listed.checked;
    if (!(await attempt(change({ listed: wanted })))) listed.checked = !wanted;
  };
  attempt(jar.requestJson("", { signal: ended })).then((about) => {
    if (about) Object.assign(listed, { checked: about.listed, disabled: false });
  });

  function render() {
    // This is what an untouched field shows; it leaves typing alone.
    title.defaultValue = jar.status?.title ?? "";
  }
  jar.on("status", render, ended);
  render();

  const naming = form(
    "row",
    retitle,
    field(t("jars.title"), title),
    h("button", { class: "key" }, t("keeper.retitle")),
  );
  return section(t("keeper.listing"), naming, listedSwitch(listed));
}

/** @param {Jar} jar */
function keysSection(jar) {
  async function replaceKey() {
    if (!(await ask(t("keeper.replaceQuestion"), { replace: t("keeper.replace") }))) return;
    await jar.keeperKey.replace();
    notify(t("keeper.replaced"), { lasting: true });
  }

  async function forgetKey() {
    if (await ask(t("keeper.forgetQuestion"), { forget: t("keeper.forget") })) jar.keeperKey.forget();
  }

  async function deleteJar() {
    if (
      !(await ask(t("keeper.deleteQuestion", { name: jar.status?.title ?? jar.name }), { delete: t("keeper.delete") }))
    )
      return;
    await jar.request("", { method: "DELETE" });
    jar.keeperKey.forget();
    location.assign(jarPath("main"));
  }

  // The main jar and its key belong to whoever runs the server.
  const isMain = jar.name === "main";
  const deleting = key(t("keeper.delete"), () => attempt(deleteJar()));
  deleting.classList.add("grave");
  return section(
    t("keeper.keys"),
    keeperLink(jar),
    // The server's own key opens any jar, and the page cannot tell it from the jar's.
    hint(t("keeper.operatorHint")),
    row(
      !isMain && key(t("keeper.replace"), () => attempt(replaceKey())),
      key(t("keeper.forget"), forgetKey),
      !isMain && deleting,
    ),
  );
}
