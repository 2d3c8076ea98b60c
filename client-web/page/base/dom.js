/** Building and finding elements. Text always goes in as text, so a visitor's name can never become markup. */

import { t } from "../lang/index.js";
import { assetPath } from "./address.js";
import { knownColour } from "./colour.js";

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An element. `onclick` and the like add listeners, `true` is a bare attribute, and `false` or null leaves one out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * An element of `index.html`.
 * @template {Element} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no fitting #${id}`);
  return /** @type {Kind} */ (/** @type {Element} */ (element));
}

/**
 * Sets text only where it differs, which spares layout and keeps live regions quiet.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A picture from `style/icons.svg`.
 * @param {string} name
 */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "use")).setAttribute("href", iconAddress(name));
  return svg;
}

/** @param {string} name */
export function iconAddress(name) {
  return assetPath(`style/icons.svg#${name}`);
}

/** @param {unknown} colour */
export function colourName(colour) {
  return t(`colour.${knownColour(colour)}`);
}

/**
 * A colour's badge. Each has a shape and a name too, so that nothing rests on the hue.
 * @param {unknown} colour
 */
export function swatch(colour) {
  const name = colourName(colour);
  return h("i", { class: "swatch", "data-colour": knownColour(colour), role: "img", "aria-label": name, title: name });
}

/**
 * A key to press.
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {{icon?: string, primary?: boolean, iconOnly?: boolean}} [look]
 */
export function key(label, onclick, look = {}) {
  const name = look.iconOnly && label;
  return h(
    "button",
    { type: "button", class: look.primary ? "key primary" : "key", "aria-label": name, title: name, onclick },
    look.icon && icon(look.icon),
    !look.iconOnly && label,
  );
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * A headed part of a drawer.
 * @param {string} heading
 * @param {...Child} children
 */
export function section(heading, ...children) {
  return h("section", { class: "column" }, h("h3", {}, heading), ...children);
}

/** @param {...Child} children controls to set side by side */
export function row(...children) {
  return h("div", { class: "row" }, ...children);
}

/** @param {...Child} children a quiet remark */
export function hint(...children) {
  return h("p", { class: "hint" }, ...children);
}

/** Fills in `data-t` (the text) and `data-label` (the name of a control that shows only a picture). */
export function translatePage() {
  for (const element of document.querySelectorAll("[data-t]")) {
    element.textContent = t(element.getAttribute("data-t") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = t(element.getAttribute("data-label") ?? "");
    element.setAttribute("aria-label", label);
    if (element instanceof HTMLButtonElement) element.title = label;
  }
}

/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/**
 * Links a stylesheet once, and resolves when it is in force. A module does not wait for that at its top level, which
 * Safari gets wrong where the module is imported twice at once: whoever imports it waits for `stylesInForce`.
 * @param {string} path within the page, such as `drawers/time.css`
 */
export function useStyle(path) {
  const link = (/** @type {(event: Event) => void} */ done) =>
    document.head.append(h("link", { rel: "stylesheet", href: assetPath(path), onload: done, onerror: done }));
  if (!styles.has(path)) styles.set(path, new Promise(link));
  return styles.get(path);
}

export function stylesInForce() {
  return Promise.all(styles.values());
}

/**
 * A canvas's 2D context.
 * @param {HTMLCanvasElement} canvas
 */
export function context2d(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}
