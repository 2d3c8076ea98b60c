/** Starts `/embed/{jar}`: the glass alone, for watching. docs/hosting.md lists its options. */

import { linkedJar, PATH } from "../base/address.js";
import { byId, fill, h, setText } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { Camera } from "../glass/camera.js";
import { Coverage } from "../glass/coverage.js";
import { Glass } from "../glass/glass.js";
import { mountPalette } from "../glass/palette.js";
import { Scene } from "../glass/scene.js";
import { loadDrawerText, t } from "../lang/index.js";
import { jarPath } from "../link/identity.js";
import { Jar } from "../link/jar.js";
import { publicAddress } from "../link/public-address.js";
import { mountTally } from "../machine/tally.js";

const options = new URLSearchParams(location.search);
/** @param {string} name given bare, or with any value but a no */
const isOn = (name) => !/^(0|false|no|off)$/i.test(options.get(name) ?? "no");

// They are the framing page's choices, so they are not remembered as the visitor's.
preferences.chosen.theme = options.get("theme") ?? preferences.chosen.theme;
preferences.chosen.language = options.get("lang") ?? preferences.chosen.language;
await preferences.apply();
await loadDrawerText();

const jar = new Jar(linkedJar(), null, { onlooker: t("embed.name") });
const scene = new Scene(jar);
const camera = new Camera();
camera.framing = isOn("fill") ? "filled" : "whole";
scene.on("picture", () => scene.picture && camera.setJar(scene.picture.shape));
const glass = new Glass(scene, camera, new Coverage(jar, scene, camera));

/** Exported for the browser's console and for tests. */
export const app = { jar, scene, camera, glass };

function render() {
  const { link, status, isStalled } = jar;
  document.body.dataset.link = link;
  setText(byId("trouble"), link !== "live" ? t(`state.${link}`) : isStalled ? t("state.stalled") : "");
  glass.canvas.ariaLabel = t("embed.picture", { title: status?.title ?? jar.name });
  const invites = isOn("qr") && link !== "gone";
  byId("invitation").hidden = !invites;
  byId("panel").hidden = !(invites || (isOn("tally") && status?.coloured));
}

async function invite() {
  const { url } = await publicAddress(jarPath(jar.name));
  setText(byId("join"), t("embed.join"));
  byId("join", HTMLAnchorElement).href = url;
  if (!isOn("qr")) return;
  byId("qr", HTMLImageElement).src = `${PATH}/api/jars/${jar.name}/qr.svg`;
  setText(byId("scan"), t("embed.scan"));
  // A line breaks only after a slash, since a name in two halves is typed wrongly.
  const parts = url.replace(/^https:\/\/|\/$/g, "").split(/(?<=\/)/);
  fill(byId("address"), ...parts.map((part) => h("span", {}, part)));
}

jar.on(["link", "status", "stalled"], render);
mountPalette(app);
if (isOn("tally")) mountTally(app);
render();
invite();
jar.connect();
