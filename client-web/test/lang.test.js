import assert from "node:assert/strict";
import { test } from "node:test";
import enDrawers from "../page/lang/en/drawers.js";
import en from "../page/lang/en.js";
import { chooseLanguage, loadDrawerText, t, useLanguage } from "../page/lang/index.js";
import trDrawers from "../page/lang/tr/drawers.js";
import tr from "../page/lang/tr.js";

const placeholders = (text) => (text.match(/\{\w+\}/g) ?? []).sort();

test("both languages have the same keys and placeholders", () => {
  for (const [english, turkish] of [
    [en, tr],
    [enDrawers, trDrawers],
  ]) {
    assert.deepEqual(Object.keys(turkish).sort(), Object.keys(english).sort());
    for (const key of Object.keys(english))
      assert.deepEqual(placeholders(turkish[key]), placeholders(english[key]), key);
  }
});

test("the first spoken language among the browser's wins", () => {
  assert.equal(chooseLanguage(["de-DE", "tr-TR", "en"]), "tr");
  assert.equal(chooseLanguage(["de"]), "en");
});

test("text comes from the table in use", async () => {
  await useLanguage("tr");
  assert.equal(t("page.tagline"), tr["page.tagline"]);
  assert.equal(t("help.what"), "help.what");
  await loadDrawerText();
  assert.equal(t("help.what"), trDrawers["help.what"]);
  await useLanguage("en");
  assert.equal(t("help.what"), enDrawers["help.what"]);
});
