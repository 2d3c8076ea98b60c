/** The page speaks the visitor's language, also where the server refuses something or names it. */

import assert from "node:assert/strict";
import { test } from "node:test";
import en from "../../client-web/page/lang/en/causes.js";
import tr from "../../client-web/page/lang/tr/causes.js";
import { eventually, hoverCell, openDrawer, press, shape, shows, startWith, tap, visit } from "./support/index.js";

const TURKISH = { locale: "tr-TR" };

test("every cause that the server can give has a sentence in both languages, with values that it has", async (t) => {
  const server = await startWith(t, []);
  const { Cause, Why } = (await server.request("/api/openapi.json")).components.schemas;
  const words = Cause.properties.type.examples;
  assert.ok(words.length > 100);
  assert.deepEqual(
    words.filter((word) => !en[word] || !tr[word]),
    [],
  );

  assert.ok(Why.oneOf.length > 30);
  for (const { properties } of Why.oneOf) {
    const [word] = properties.type.enum;
    const given = (name) => name in properties || (name === "mebibytes" && "bytes" in properties);
    for (const [, name] of en[word].matchAll(/\{(\w+)\}/g)) assert.ok(given(name), `${word} has no ${name}`);
    for (const budget of properties.budget?.enum ?? []) assert.ok(en[`${word}.${budget}`], budget);
  }
});

test("refusals, file errors and warnings are in Turkish, with their values, and load only when needed", async (t) => {
  const server = await startWith(t, []);
  const loaded = [];
  const prepare = (fresh) => fresh.on("request", (request) => loaded.push(request.url()));
  const page = await visit(t, server, { ...TURKISH, prepare });
  const drawer = await openDrawer(page, "patterns");
  assert.ok(!loaded.some((url) => url.includes("causes")));
  const open = (text) =>
    drawer.locator("[type=file]").setInputFiles({ name: "a.rle", mimeType: "text/plain", buffer: Buffer.from(text) });

  await open("x = 3, y = 3\nb0o$3o!");
  await shows(page, "#refusal", "Satır 2: Bir sayı 0 ile başlıyor. Yoksa o harfi mi olacaktı?");
  await open("%PDF-1.7\n\0");
  await shows(page, "#refusal", /^Bu bir desen değil, \.pdf dosyası/);
  await open("x = 2, y = 1\n3o!");
  await shows(page, "#notices", "Başlıkta 2 × 1 yazıyor, ama hücreler 3 × 1 yer tutuyor.");

  for (const [command, words] of [
    [{ type: "configure", rate: 5000 }, "Hız 0,1 ile 1.000 arasında olmalı."],
    [{ type: "configure", rule: "B03/S23" }, /^B0 içeren bir kural/],
    [{ type: "configure", width: 2000, height: 2000 }, /^Bunun için 2\.000 × 2\.000 hücrelik .* 1\.024 × 1\.024\./],
    [{ type: "toggle", x: 40, y: 1 }, "O hücre, 32 × 32 boyutundaki bu kavanozun dışında."],
    [{ type: "restore", seq: 99, generation: 0 }, "Kavanoz bu anı hiç yaşamadı ya da artık hatırlamıyor."],
  ]) {
    await page.evaluate(async (it) => (await pageModule("machine/notices.js")).attempt(app.jar.command(it)), command);
    await shows(page, "#refusal", words);
  }
});

test("a form complains in the page's language, not the browser's, and a nameless program is named in it", async (t) => {
  const server = await startWith(t, []);
  const prepare = (fresh) => fresh.addInitScript(() => localStorage.setItem("lifejar.language", '"tr"'));
  const page = await visit(t, server, { prepare });
  await press(page, "Adım");
  await shows(page, "#generation", "1");
  await server.command({ type: "toggle", x: 1, y: 1 });
  await shows(page, "#population", "1");
  await page.click("#undo");
  await shows(page, "dialog p", /Bir program/);
  await page.keyboard.press("Escape");

  const setup = await openDrawer(page, "setup");
  const [width, height] = await setup.locator("[type=number]:visible").all();
  await width.fill("1.5");
  await height.fill("");
  await height.press("Enter");
  await shows(page, "#refusal", /^Genişlik, 1 ile .* arasında bir tam sayı olmalı\.$/);
  assert.ok(await width.evaluate((input) => input === document.activeElement));
  const name = (await openDrawer(page, "settings")).getByRole("textbox");
  await name.fill("");
  await name.press("Enter");
  await shows(page, "#refusal", /^Önce “.+” alanını doldur\.$/);
});

test("a cause that the page does not know is told in the server's words", async (t) => {
  const server = await startWith(t, []);
  const down = (message) => {
    if (typeof message !== "string" || !message.includes('"ack"')) return message;
    const refusal = { type: "error", code: "forbidden", message: "the moon is full", cause: { type: "moon" } };
    return JSON.stringify({ ...refusal, id: JSON.parse(message).id });
  };
  const page = await visit(t, server, { ...TURKISH, prepare: tap({ down }) });
  await press(page, "Adım");
  await shows(page, "#refusal", "Buna izin yok. The moon is full.");
});

test("objects and shelves have Turkish names, which search finds beside the English ones", async (t) => {
  const server = await startWith(t, shape(".oo./o..o/.oo.", 14, 14));
  const page = await visit(t, server, TURKISH);
  await shows(page, "#log li:first-child", /Bir program/);
  await hoverCell(page, [15, 14]);
  await shows(page, "#label", /^kovan/);
  await (await openDrawer(page, "census")).getByText("kovan").waitFor();

  const drawer = await openDrawer(page, "patterns");
  for (const [search, name] of [
    ["cakar", "çakar"],
    ["blinker", "çakar"],
    ["PLANÖR", "planör"],
    ["salıngaçlar", "kurbağa"],
    ["uzun ömürlü", "palamut"],
  ]) {
    await drawer.getByLabel("Ara", { exact: true }).fill(search);
    await eventually(async () => (await drawer.locator(".pick bdi").allTextContents()).includes(name));
    assert.ok(!(await drawer.locator(".pick bdi").allTextContents()).includes("leğen"));
  }
});

test("the log names a sown pattern in Turkish", async (t) => {
  const server = await startWith(t, []);
  // Which pattern a jar sows is left to chance, so here the entry is the test's.
  const sown = { seq: 99, generation: 0, time: 0, actor: null, action: "sow", detail: "acorn", undo: null };
  const down = (message) =>
    typeof message === "string" && message.includes('"log"')
      ? JSON.stringify({ type: "log", entries: [sown] })
      : message;
  const page = await visit(t, server, { ...TURKISH, prepare: tap({ down }) });
  await shows(page, "#log li:first-child", "Yabani bir tohum düştü: palamut");
});
