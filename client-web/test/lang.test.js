import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import enCauses from "../page/lang/en/causes.js";
import enDrawers from "../page/lang/en/drawers.js";
import en from "../page/lang/en.js";
import { chooseLanguage, loadDrawerText, t, useLanguage } from "../page/lang/index.js";
import trCauses from "../page/lang/tr/causes.js";
import trDrawers from "../page/lang/tr/drawers.js";
import trNames from "../page/lang/tr/names.js";
import tr from "../page/lang/tr.js";

const placeholders = (text) => (text.match(/\{\w+\}/g) ?? []).sort();

test("both languages have the same keys and placeholders", () => {
  for (const [english, turkish] of [
    [en, tr],
    [enDrawers, trDrawers],
    [enCauses, trCauses],
  ]) {
    assert.deepEqual(Object.keys(turkish).sort(), Object.keys(english).sort());
    for (const key of Object.keys(english))
      assert.deepEqual(placeholders(turkish[key]), placeholders(english[key]), key);
  }
});

const LIBRARY = new URL("../../engine/src/library/", import.meta.url);
const library = readdirSync(LIBRARY)
  .filter((file) => file.endsWith(".json"))
  .flatMap((file) => JSON.parse(readFileSync(new URL(file, LIBRARY), "utf8")));

test("each Turkish name is that of one pattern in the library", () => {
  const unknown = Object.keys(trNames).filter((name) => !library.some((entry) => entry.name === name));
  assert.deepEqual(unknown, []);
  assert.equal(new Set(Object.values(trNames)).size, Object.keys(trNames).length);
});

test("Turkish has one word for a generation", () => {
  const texts = [...Object.values({ ...tr, ...trDrawers }), ...library.map((entry) => entry.description_tr)];
  assert.deepEqual(
    texts.filter((text) => /kuşa[kğ]|jenerasyon/i.test(text)),
    [],
  );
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
