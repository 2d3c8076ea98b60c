import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  downloaded,
  dragCells,
  dropFile,
  eventually,
  hexOf,
  hoverCell,
  OPERATOR_KEY,
  openDrawer,
  PHONE,
  pixelAt,
  press,
  ready,
  settled,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  touchCells,
  type,
  visit,
} from "./support/index.js";

const ORIGIN = 1e9;
const KEEPER = `/#key=${OPERATOR_KEY}`;

/** A cell that is counted from the origin, as messages name it. */
const at = (x, y) => [ORIGIN + x, ORIGIN + y];
const block = (x, y) => shape("oo/oo", ...at(x, y));
const glider = (x, y) => shape(".o./..o/ooo", ...at(x, y));

/** The live cells of a plane, row by row. */
async function cellsOf(server, jar = "main") {
  const text = await server.request(`/api/jars/${jar}/pattern?format=life106`);
  return [...text.matchAll(/^(-?\d+) (-?\d+)$/gm)].map(([, x, y]) => at(Number(x), Number(y)));
}

/** Waits until some cells are all on the glass. */
function looksAt(page, cells) {
  const areSeen = (all) => {
    const { x, y, width, height } = app.camera.visible;
    return all.every(([across, down]) => across >= x && down >= y && across < x + width && down < y + height);
  };
  return eventually(() => page.evaluate(areSeen, cells));
}

/** Whether the glass has a dark pixel within a few of a cell. */
function isInkedNear(page, [x, y]) {
  const isInked = (cell) => {
    const [left, top] = app.camera.pixelsOf(cell);
    const { data } = app.glass.canvas.getContext("2d").getImageData(left - 3, top - 3, 7, 7);
    return data.some((shade, index) => index % 4 === 1 && shade < 140);
  };
  return page.evaluate(isInked, { x, y, width: 1, height: 1 });
}

test("two visitors meet a million cells from the origin, and see each other's edits", async (t) => {
  const server = await startWith(t, block(0, 0), "--edge plane");
  const ada = await visit(t, server, { name: "Ada", path: "/#at=1000000,-1000000,12" });
  await eventually(() => ada.evaluate((x) => app.scene.picture.view.x > x, ORIGIN));
  await dragCells(ada, at(1e6, -1e6), at(1e6 + 5, -1e6));
  await shows(ada, "#facts", /^1000005, -1000000 +· +endless/);
  const stroke = shape("oooooo", ...at(1e6, -1e6));
  await eventually(() => cellsOf(server), [...stroke, ...block(0, 0)]);

  // Ada has stopped moving before Bo comes.
  await ada.mouse.move(0, 0);
  const bo = await visit(t, server, { name: "Bo", ...PHONE });
  await eventually(() => shownCells(bo), block(0, 0));
  await eventually(() => bo.evaluate(() => [...app.jar.whereabouts.values()].some(({ name }) => name === "Ada")));
  await press(await openDrawer(bo, "keeper"), "Go to: Ada");
  const adas = await hexOf(bo, await ada.evaluate(() => app.jar.you.colour));
  await eventually(() => pixelAt(bo, stroke[0]), adas);

  await touchCells(bo, at(1e6 + 2, -1e6 + 3));
  const both = [...stroke, at(1e6 + 2, -1e6 + 3)];
  await eventually(() => shownCells(ada), both);
  await dragCells(ada, stroke[0]);
  await eventually(() => shownCells(bo), both.slice(1));

  await press(bo, "Start");
  await bo.locator("#run[data-does=stop]").waitFor();
  await touchCells(bo, at(1e6 - 12, -1e6 - 12));
  await shows(ada, "#log", /Bo. sparked/);
  await eventually(async () => (await server.status()).generation > 12);
  await press(ada, "Stop");
  await settled(ada);
  const far = (await cellsOf(server)).filter(([x]) => x > ORIGIN + 9);
  for (const page of [ada, bo]) {
    await eventually(() => shownCells(page), far);
    assert.deepEqual(await page.evaluate(() => [app.jar.encoding, app.jar.mismatches]), ["predicted", 0]);
  }
});

test("Fit finds the life, from afar it is an overview, and places count from the origin", async (t) => {
  const [west, east] = [block(-700_000, 40), glider(300_000, -90_000)];
  const server = await startWith(t, [...west, ...east], "--edge plane");
  const page = await visit(t, server);
  await looksAt(page, [...west, ...east]);
  await shows(page, "#state", /An overview/);
  for (const cell of [west[0], east[0]]) await eventually(() => isInkedNear(page, cell));
  assert.equal(await isInkedNear(page, at(-200_000, -50_000)), false);

  await type(page, "f");
  await eventually(() => page.evaluate(() => app.camera.middle), { x: ORIGIN, y: ORIGIN });
  const setup = await openDrawer(page, "setup");
  await assertAccessible(page, "Setup on a plane", "#drawer");
  await setup.getByLabel("X", { exact: true }).fill("-700000");
  await setup.getByLabel("Y", { exact: true }).fill("40");
  await press(setup, "Go there");
  await eventually(() => shownCells(page), west);
  await page.locator("#minimap").waitFor();
  await openDrawer(page, "magnifier");
  await hoverCell(page, west[3]);
  await shows(page, ".reading small", /^cell -699999, 41 /);

  const save = await openDrawer(page, "save");
  await press(save, "This place");
  assert.match(await page.locator("dialog input").inputValue(), /#at=-699999\.5,40\.5,7\.000$/);
  await press(page.locator("dialog"), "Close");
  await press(save, "This pattern");
  await shows(page, "#refusal", /spread too far/);
  const all = String((await downloaded(page, "Download")).bytes);
  await type(page, "s");
  await dragCells(page, at(-700_003, 37), at(-699_995, 44));
  const part = String((await downloaded(page, "Download")).bytes);
  assert.match(part, /^#CXRLE Pos=-700000,40\nx = 2, y = 2,/);

  const census = await openDrawer(page, "census");
  const { name, bytes } = await downloaded(page, "Download CSV");
  const [header, ...rows] = String(bytes).trim().split("\r\n");
  assert.deepEqual(
    [name, header, ...rows.sort()],
    [
      "main-0-census.csv",
      "apgcode,name,kind,period,count",
      '"xq4_153","glider","spaceship",4,1',
      '"xs4_33","block","still life",1,1',
    ],
  );
  await census.locator("#specimen-xq4_153").click();
  await eventually(() => shownCells(page), east);

  // Each file goes back where it was.
  await server.command({ type: "clear" });
  await dropFile(page, "part.rle", part);
  await press(page, "Drop");
  await eventually(() => cellsOf(server), west);
  await dropFile(page, "all.rle", all);
  await press(page, "Load for everyone");
  await eventually(() => cellsOf(server), [...east, ...west]);
  await looksAt(page, [...west, ...east]);
});

test("Go to finds someone who may only watch, without showing their cursor", async (t) => {
  const server = await startWith(t, block(0, 0), "--edge plane --policy watch");
  await visit(t, server, { name: "Bo", path: "/#at=5000,7000,12", ...PHONE });
  const ada = await visit(t, server, { name: "Ada", path: KEEPER });
  await eventually(() => ada.evaluate(() => [...app.jar.whereabouts.values()].some(({ name }) => name === "Bo")));
  assert.equal(await ada.locator("#presence .cursor").count(), 0);
  await press(await openDrawer(ada, "keeper"), "Go to: Bo");
  await looksAt(ada, [at(5000, 7000)]);
});

test("a link to the present moment shows its overview from afar", async (t) => {
  const server = await startWith(t, [...block(0, 0), ...block(40_000, 0)], "--edge plane");
  const { seq } = await server.status();
  const page = await visit(t, server, { path: `/#moment=${seq},0&at=20000,0,0.01` });
  await eventually(() => page.evaluate(() => app.scene.rewound && app.coverage.far && !!app.coverage.overviews?.glass));
  await page.evaluate((earlier) => app.scene.visit({ seq: earlier, generation: 0 }), seq - 1);
  assert.equal(await page.evaluate(() => app.coverage.overviews.glass), null);
});

test("a far generation is one jump, which Fit follows, Reset takes back and Time tells of", async (t) => {
  const server = await startWith(t, glider(0, 0), "--edge plane");
  const page = await visit(t, server, { name: "Ada", path: KEEPER });
  await type(page, "f");
  const time = await openDrawer(page, "time");
  const goTo = async (generation) => {
    await time.getByLabel("Go to generation").fill(String(generation));
    await press(time, "Go");
    await shows(page, "#generation", String(generation));
    await settled(page);
  };
  await goTo(2e9);
  await shows(page, "#log", /Ada. jumped to generation 2,000,000,000/);
  await eventually(() => shownCells(page), glider(5e8, 5e8));

  await press(time, "One generation back");
  await shows(page, "#generation", "0");
  await page.click("#fit");
  await page.click("#fit");
  await eventually(() => shownCells(page), glider(0, 0));
  await press(time, "LIVE");

  await goTo(400);
  assert.deepEqual(await cellsOf(server), glider(100, 100));
  const chart = String((await downloaded(page, "Download CSV")).bytes);
  assert.match(chart, /^\ufeffgeneration,population,time,seq\r\n(\d+,\d+,"[-\d]+T[:.\d]+Z",\d+\r\n)*400,5,.*\r\n$/);
  await press(time, "Reset");
  await eventually(() => cellsOf(server), glider(0, 0));
});

test("an endless jar is offered for what does not fit, in Setup to a keeper, and for a new jar", async (t) => {
  const server = await startWith(t, []);
  const vast = "x = 100002, y = 2\n2o99998b2o$2o99998b2o!";
  const page = await visit(t, server);
  await press(await openDrawer(page, "setup"), "Make it endless");
  await shows(page, "#refusal", /Only its keeper/);
  await dropFile(page, "vast.rle", vast);
  await press(page, "Open in an endless jar");
  await page.waitForURL(/\/j\/endless-/);
  await ready(page);
  await shows(page, "#population", "8");
  await looksAt(page, await cellsOf(server, await page.evaluate(() => app.jar.name)));

  await press(await openDrawer(page, "jars"), "New jar");
  await page.getByLabel("Title").fill("Wide");
  await page.getByRole("combobox", { name: "Size" }).selectOption("Endless");
  await press(page, "Create the jar");
  await page.getByRole("link", { name: "Go to the jar" }).waitFor();
  const { edge, running, population } = await server.status("wide");
  assert.ok(edge === "plane" && running && population > 0);
  await server.command({ type: "stop" }, "wide");
  const shelved = (await openDrawer(page, "jars")).getByRole("link", { name: /Wide endless/ });
  await shelved.locator("canvas").waitFor();

  const keeper = await visit(t, server, { name: "Grace", path: KEEPER });
  await dropFile(keeper, "long.rle", "2o96b2o$2o96b2o!");
  await press(keeper.locator("dialog"), "Make it endless");
  await press(keeper, "Drop");
  await shows(keeper, "#log", /Grace. dropped a pattern.*Grace. set the jar to be endless/);
  assert.deepEqual((await cellsOf(server)).slice(0, 4), [at(-50, -1), at(-49, -1), at(48, -1), at(49, -1)]);

  const setup = await openDrawer(keeper, "setup");
  await press(setup, "Initialize");
  await eventually(() => cellsOf(server), glider(0, 0));
  await press(setup, "Resize");
  await press(keeper, "Give it an edge");
  await eventually(() => shownCells(keeper), shape(".o./..o/ooo", 64, 64));
  await press(setup, "Make it endless");
  await eventually(() => shownCells(keeper), glider(0, 0));
});

test("a plane that outgrows its limit says so, in Turkish too", async (t) => {
  const server = await startServer(t, "--paused --guest-side 128", { limits: true });
  const json = JSON.stringify({ name: "boom", edge: "plane", rule: "B2/S", rate: 1000 });
  await fetch(`${server.url}/api/jars`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: json,
  });
  const page = await visit(t, server, { path: "/j/boom", locale: "tr-TR" });
  await page.click("#regenerate");
  await settled(page);
  await page.click("#run");
  await shows(page, "#state", /yaşam bu kavanoza sığmıyor/);
  await shows(page, "#log", /nesilde sınırına ulaştı/);
});
