/** The cabinet of drawers. Each is a module that is loaded when it is first opened. */

import { byId, h, hint, icon, setText, stylesInForce } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { loadDrawerText, t } from "../lang/index.js";
import { explain } from "../machine/notices.js";

/** @import { App } from "../app.js" */

/** @typedef {(body: HTMLElement, app: App, closed: AbortSignal) => any} Mount fills a drawer that has opened */

/**
 * @typedef {object} Drawer
 * @property {() => Promise<{mount: Mount}>} load
 * @property {string} [icon] gives it a front in the cabinet; the others open from the lid
 * @property {boolean} [wide] takes the place of the glass
 */

/** Each has its title under `drawer.{name}`. @type {Record<string, Drawer>} */
const DRAWERS = {
  patterns: { icon: "patterns", load: () => import("./patterns.js") },
  lessons: { icon: "lessons", wide: true, load: () => import("./lessons.js") },
  stack: { icon: "stack", wide: true, load: () => import("./stack.js") },
  time: { icon: "time", load: () => import("./time.js") },
  census: { icon: "census", load: () => import("./census.js") },
  magnifier: { icon: "magnifier", load: () => import("./magnifier.js") },
  save: { icon: "save", load: () => import("./save.js") },
  setup: { icon: "setup", load: () => import("./setup.js") },
  jars: { icon: "jar", load: () => import("./jars.js") },
  keeper: { icon: "keeper", load: () => import("./keeper.js") },
  help: { load: () => import("./help.js") },
  settings: { load: () => import("./settings.js") },
};

export class Drawers {
  /** @type {string | null} */
  current = null;
  #app;
  #opened = new AbortController();
  /** @type {Element | null} */
  #opener = null;
  /** Set once a drawer has been opened. @type {(() => void) | undefined} */
  #updateHistory;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    for (const [name, drawer] of Object.entries(DRAWERS)) {
      const label = h("span", { "data-t": `drawer.${name}` }, t(`drawer.${name}`));
      if (drawer.icon)
        byId("cabinet").append(h("button", { type: "button", id: `open-${name}` }, icon(drawer.icon), label));
      byId(`open-${name}`).onclick = () => (this.current === name ? this.close() : this.open(name));
    }
    byId("open-visitors").onclick = () => this.open("keeper");
    byId("drawer-close").onclick = () => this.close();
    byId("more").onclick = () => this.#showCabinet(byId("more").getAttribute("aria-expanded") !== "true");
    app.glass.canvas.addEventListener("pointerdown", () => this.#showCabinet(false));
    preferences.on("change", () => this.current && this.#fill(this.current));
    this.#mark();
  }

  get hidesGlass() {
    return this.current !== null && DRAWERS[this.current].wide === true;
  }

  /** @param {string} name */
  async open(name) {
    if (!byId("drawer").contains(document.activeElement)) this.#opener = document.activeElement;
    this.current = name;
    this.#mark();
    byId("drawer-title").focus();
    await this.#fill(name);
  }

  close() {
    const hadFocus = byId("drawer").contains(document.activeElement);
    this.#opened.abort();
    this.current = null;
    this.#mark();
    // On a phone the drawer's front is out of sight again, behind its key.
    const opener = this.#opener instanceof HTMLElement && this.#opener.offsetParent ? this.#opener : byId("more");
    if (hadFocus) opener.focus();
  }

  /** Closes a drawer that hides the glass, or the tools, as it does on a phone. */
  makeRoom() {
    if (this.current && (this.hidesGlass || !byId("fit").offsetParent)) this.close();
  }

  /** @param {string} name */
  async #fill(name) {
    const focused = byId("drawer").contains(document.activeElement) && document.activeElement?.id;
    this.#opened.abort();
    this.#opened = new AbortController();
    const closed = this.#opened.signal;
    // It scrolls, so the keyboard must be able to reach it even where it holds no control.
    const body = h("div", { class: `drawer-body column ${name}-drawer`, tabindex: 0, "aria-busy": "true" });
    setText(byId("drawer-title"), t(`drawer.${name}`));
    byId("drawer").append(body);
    closed.addEventListener("abort", () => body.remove());
    try {
      const [{ mount }] = await Promise.all([DRAWERS[name].load(), loadDrawerText(), this.#tieToHistory()]);
      await stylesInForce();
      if (!closed.aborted) await mount(body, this.#app, closed);
    } catch (error) {
      const { jar } = this.#app;
      body.append(hint(await explain(error)));
      jar.on("link", () => jar.link === "live" && this.#fill(name), closed);
    }
    body.removeAttribute("aria-busy");
    if (focused && !closed.aborted) document.getElementById(focused)?.focus();
  }

  async #tieToHistory() {
    const { tieToHistory } = await import("./back.js");
    this.#updateHistory ??= tieToHistory(this);
    this.#updateHistory();
  }

  #mark() {
    const { current } = this;
    for (const name of Object.keys(DRAWERS))
      byId(`open-${name}`).setAttribute("aria-expanded", String(name === current));
    byId("drawer").hidden = !current;
    document.body.dataset.drawer = current ? (this.hidesGlass ? "wide" : "side") : "none";
    this.#showCabinet(false);
    this.#updateHistory?.();
  }

  /** @param {boolean} shown on a phone, where the cabinet hides behind one key */
  #showCabinet(shown) {
    byId("more").setAttribute("aria-expanded", String(shown));
    byId("cabinet").classList.toggle("shown", shown);
  }
}
