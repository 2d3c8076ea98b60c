/** The visitor's own settings, which follow the system until they are chosen. */

import { chooseLanguage, useLanguage } from "../lang/index.js";
import { translatePage } from "./dom.js";
import { Emitter } from "./emitter.js";
import { recall, remember } from "./storage.js";

/** @typedef {"theme" | "language" | "motion" | "colours"} Setting */

const systemDark = follow("(prefers-color-scheme: dark)");
const systemCalm = follow("(prefers-reduced-motion: reduce)");

/** @typedef {{change: void}} Events */

/** @extends {Emitter<Events>} */
class Preferences extends Emitter {
  /** @type {Record<Setting, string>} */
  chosen = {
    theme: recall("theme", "auto"),
    language: recall("language", "auto"),
    motion: recall("motion", "auto"),
    colours: recall("colours", "all"),
  };

  get language() {
    return chooseLanguage(this.chosen.language === "auto" ? navigator.languages : [this.chosen.language]);
  }

  get dark() {
    return this.chosen.theme === "auto" ? systemDark.matches : this.chosen.theme === "dark";
  }

  /** `calm` redraws seldom, `safe` only where large areas would flash, and `full` shows every frame. */
  get motion() {
    const { motion } = this.chosen;
    if (motion === "calm" || motion === "safe" || motion === "full") return motion;
    return systemCalm.matches ? "calm" : "safe";
  }

  /** Which of the cells' colours are shown. */
  get colours() {
    const { colours } = this.chosen;
    return colours === "mine" || colours === "none" ? colours : "all";
  }

  /**
   * @param {Setting} setting
   * @param {string} value
   */
  choose(setting, value) {
    this.chosen[setting] = value;
    remember(setting, value);
    return this.apply();
  }

  async apply() {
    const { language } = this;
    await useLanguage(language);
    const root = document.documentElement;
    root.lang = language;
    root.dataset.theme = this.dark ? "dark" : "light";
    root.dataset.motion = this.motion;
    translatePage();
    this.emit("change");
  }
}

export const preferences = new Preferences();

/**
 * A media query as it was last announced. In Chromium, reading the query itself can swallow its `change` event.
 * @param {string} text
 */
function follow(text) {
  const query = matchMedia(text);
  const known = { matches: query.matches };
  query.addEventListener("change", ({ matches }) => {
    known.matches = matches;
    preferences.apply();
  });
  return known;
}
