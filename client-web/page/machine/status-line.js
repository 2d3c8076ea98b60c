/** The line under the glass: what the jar is doing and why, with the one thing most worth doing about it. */

import { animate } from "../base/animation.js";
import { byId, setText } from "../base/dom.js";
import { contains, whole } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { hasText, t } from "../lang/index.js";
import { attempt } from "./notices.js";

/** @import { App } from "../app.js" */
/** @typedef {{text: string, offer?: [label: string, run: () => unknown]}} Line */

/** @param {App} app */
export function mountStatusLine(app) {
  const { jar, scene, editor, coverage, glass } = app;
  const takeSample = async () => (await import("../link/sample.js")).takeSample(app);

  /** @returns {Line} */
  function line() {
    const { status, link, vitals } = jar;
    if (link === "gone") return { text: t("state.gone"), offer: [t("state.toMain"), () => location.assign("/")] };
    if (link !== "live" || !status) return { text: t(`state.${link}`) };
    if (scene.held) {
      const text = t(scene.rewound && coverage.far ? "state.heldFar" : "state.held");
      return { text, offer: [t("time.live"), () => scene.goLive()] };
    }
    if (!status.available) return { text: t("state.unavailable") };
    /** @type {Line["offer"]} */
    const sample = jar.forbids("clear") ? [t("time.sample"), () => attempt(takeSample())] : undefined;
    const watching = jar.forbids("toggle") !== null;
    if (editor.ghost && watching) return { text: t("state.cannotPlace"), offer: sample };
    if (editor.ghost) return { text: t(editor.ghost.tooLarge ? "ghost.tooLarge" : "state.placing") };
    if (jar.muted) return { text: t("forbidden.muted"), offer: sample };
    /** @type {Line["offer"]} */
    const reseed = jar.forbids("reseed") ? sample : [t("state.freshSeed"), () => byId("regenerate").click()];
    if (!status.running) {
      if (hasText(`state.stopped.${status.reason}`))
        return { text: t(`state.stopped.${status.reason}`), offer: reseed };
      if (coverage.far) return { text: t("state.far") };
      if (jar.forbids("start"))
        return { text: t(watching ? "state.awaitingKeeper" : "state.drawMeanwhile"), offer: sample };
      // A fresh sample looks just like the jar that it was taken from.
      return { text: t(jar.you.role === "keeper" ? "state.yours" : "state.awaitingStart"), offer: sample };
    }
    if (vitals?.reseed_in_ms) return { text: t("state.reseeding") };
    if (vitals?.mood === "dozing" && !watching) return { text: t("state.dozing"), offer: reseed };
    if (coverage.far) return { text: t("state.far") };
    return { text: t(watching ? "state.watching" : "state.running"), offer: sample };
  }

  function render() {
    const { text, offer } = line();
    setText(byId("state"), text);
    const button = byId("offer");
    button.hidden = !offer;
    setText(button, offer?.[0] ?? "");
    button.onclick = offer?.[1] ?? null;
    document.body.toggleAttribute("data-held", scene.held !== null);
  }

  function renderFacts() {
    const shape = scene.picture?.shape;
    if (!shape) return;
    const { aim, selection } = editor;
    const place = selection
      ? `${selection.width}×${selection.height}`
      : aim && contains(whole(shape), aim) && `${aim.x}, ${aim.y}`;
    const steadied = glass.steadied && jar.status?.running && !scene.held;
    const facts = [steadied && t("state.steadied"), place, `${shape.width}×${shape.height}`, shape.rule];
    setText(byId("facts"), facts.filter(Boolean).join("  ·  "));
  }

  jar.on(["status", "link", "you", "vitals"], render);
  scene.on("held", render);
  editor.on("change", render);
  coverage.on("change", render);
  preferences.on("change", render);
  scene.on("picture", () => animate(renderFacts));
  editor.on(["aim", "change"], () => animate(renderFacts));
  render();
}
