import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  dragCells,
  eventually,
  LAN_HOST,
  OPERATOR_KEY,
  openDrawer,
  PHONE,
  press,
  ready,
  shape,
  shownCells,
  shows,
  startServer,
  startWith,
  visit,
} from "./support/index.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const GLIDER = shape(".o./..o/ooo", 5, 5);

const pathOf = (url) => url.replace(/^http:\/\/[^/]+/, "");

async function arrive(page, address) {
  await page.waitForURL(address);
  await ready(page);
}

test("a teacher makes a watch-only jar, and a pupil takes a sample of it", async (t) => {
  const server = await startWith(t, GLIDER);
  const teacher = await visit(t, server);
  const drawer = await openDrawer(teacher, "jars");
  await press(drawer, "New jar");
  await drawer.getByLabel("Title").fill("Fen Sınıfı 7/B");
  await drawer.getByLabel("Watch only").check();
  await drawer.getByLabel("Fill it with").selectOption("copy");
  await assertAccessible(teacher, "the form for a new jar");
  await press(drawer, "Create the jar");

  const link = drawer.getByLabel("Link for visitors");
  await eventually(() => link.inputValue(), `${server.url}/j/fen-sinifi-7-b`);
  await drawer.getByText("--lan").waitFor();
  await assertAccessible(teacher, "a new jar's links");
  await drawer.getByRole("link", { name: "Go to the jar" }).click();
  await arrive(teacher, "**/j/fen-sinifi-7-b");
  await eventually(() => teacher.evaluate(() => app.jar.you.role), "keeper");
  await dragCells(teacher, [20, 20]);
  const taught = [...GLIDER, [20, 20]];

  const pupil = await visit(t, server, { path: "/j/fen-sinifi-7-b", name: "Ada" });
  await eventually(() => shownCells(pupil), taught);
  await dragCells(pupil, [1, 1]);
  await shows(pupil, "#refusal", /watch/);
  await press(pupil, "Take a sample");
  await arrive(pupil, /\/j\/sample-\w+$/);
  await shows(pupil, "#jar-name", "Ada’s sample 1");
  await dragCells(pupil, [1, 1]);
  await eventually(() => server.cells(pupil.url().split("/").pop()), [[1, 1], ...taught]);
  assert.deepEqual(await server.cells("fen-sinifi-7-b"), taught);

  const first = pupil.url();
  await press(await openDrawer(pupil, "jars"), "Take a sample");
  await arrive(pupil, (url) => url.href !== first && url.hash === "");
  const samples = (await openDrawer(pupil, "jars")).getByRole("link", { name: /unlisted/ }).locator("bdi");
  assert.deepEqual((await samples.allTextContents()).sort(), ["Ada’s sample 1", "Ada’s sample 2"]);
  const shelf = await openDrawer(teacher, "jars");
  assert.deepEqual(await shelf.locator("a bdi").allTextContents(), ["Fen Sınıfı 7/B", "main"]);
});

test("a sample of a held view is that moment, not the present", async (t) => {
  const server = await startWith(t, GLIDER);
  const page = await visit(t, server);
  await press(await openDrawer(page, "magnifier"), "Hold my view still");
  await server.command({ type: "step", count: 9 });
  await press(await openDrawer(page, "time"), "Take a sample");
  await arrive(page, /\/j\/sample-\w+$/);
  assert.deepEqual(await shownCells(page), GLIDER);
});

test("a taken or unfit name is explained, and the form keeps what was typed", async (t) => {
  const server = await startWith(t, []);
  const page = await visit(t, server, { ...PHONE, name: "Ada" });
  const drawer = await openDrawer(page, "jars");
  await press(drawer, "New jar");
  const name = drawer.getByLabel("Name in the link");
  const complaint = () => name.evaluate((input) => input.validationMessage);
  await drawer.getByLabel("Title").fill("Main");
  await drawer.getByLabel("Size").selectOption("64");
  await press(drawer, "Create the jar");
  await eventually(complaint, /Another jar has this name/);
  await name.fill("Çay");
  assert.match(await complaint(), /only a to z/);
  await name.fill("tea");
  await press(drawer, "Create the jar");
  await drawer.getByText("Your jar is ready").waitFor();
  const { title, width, running, population } = await server.status("tea");
  assert.deepEqual({ title, width, running }, { title: "Main", width: 64, running: true });
  assert.ok(population > 0);
  const { events } = await server.request("/api/jars/tea/timeline");
  assert.equal(events.find(({ action }) => action === "reseed").actor, "Ada");
});

test("the shelf shows each jar's cells, keeps titles as text, and can be searched", async (t) => {
  const server = await startWith(t, GLIDER);
  await server.request("/api/jars", { json: { name: "a-trap", title: HOSTILE } });
  for (let index = 0; index < 25; index++) {
    await server.request("/api/jars", { json: { name: `jar-${index}`, title: `Sınıf ${index}`, width: 8, height: 8 } });
  }
  const page = await visit(t, server, { colorScheme: "dark" });
  const drawer = await openDrawer(page, "jars");
  const isInked = (name) =>
    drawer
      .getByRole("link", { name })
      .locator("canvas")
      .evaluate((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean));
  assert.deepEqual([await isInked("main"), await isInked(HOSTILE)], [true, false]);
  assert.equal(await page.locator("img").count(), 0);
  await drawer.getByText("And 3 more").waitFor();
  await assertAccessible(page, "a full shelf");

  await drawer.getByLabel("Search the shelf").fill("JAR-9 SINIF");
  await drawer.getByRole("list").getByRole("link").click();
  await arrive(page, "**/j/jar-9");
});

test("a keeper link makes another browser a keeper, and a loopback link says that it is one", async (t) => {
  const server = await startServer(
    t,
    `--paused --policy watch --width 16 --height 16 --allow-origin http://${LAN_HOST}`,
  );
  const keeper = await visit(t, server, { path: `/#key=${OPERATOR_KEY}` });
  const drawer = await openDrawer(keeper, "keeper");
  await press(drawer, "Copy the keeper link");
  const dialog = keeper.getByRole("dialog");
  await dialog.getByText("--lan").waitFor();

  const onLan = { url: server.url.replace("127.0.0.1", LAN_HOST) };
  const other = await visit(t, onLan, { path: pathOf(await dialog.getByLabel("Link").inputValue()) });
  const theirs = await openDrawer(other, "keeper");
  await theirs.getByText("You are this jar’s keeper").waitFor();
  await eventually(() => theirs.getByLabel("Link for visitors").inputValue(), `${onLan.url}/`);
  assert.equal(await theirs.getByText("--lan").count(), 0);
});

test("a pupil who may only draw is told so and offered a sample, which says whose it is", async (t) => {
  const server = await startWith(t, GLIDER, "--width 32 --height 32 --policy draw");
  const pupil = await visit(t, server, PHONE);
  await shows(pupil, "#state", /until the keeper starts it\. You can draw/);
  await press(pupil, "Take a sample");
  await arrive(pupil, /\/j\/sample-\w+$/);
  await shows(pupil, "#state", /This jar is yours/);
});

test("a jar that is only for watching invites nobody to draw", async (t) => {
  const server = await startWith(t, shape("ooo", 5, 5), "--width 32 --height 32 --policy watch");
  await server.command({ type: "start" });
  const page = await visit(t, server);
  await shows(page, "#mood", "Dozing");
  await page.click("#creature");
  await shows(page, "#notices", /Only the keeper can wake us/);
  await shows(page, "#state", /This jar is for watching\.$/);
  assert.doesNotMatch(await page.textContent("#state"), /drag|tap|spark/i);
});

test("a jar's link leads there however it was retyped, and one that is no name says so on the page", async (t) => {
  const server = await startWith(t, []);
  await server.request("/api/jars", { json: { name: "class-7c", width: 8, height: 8 } });
  const page = await visit(t, server, { path: "/j/Class-7C" });
  for (const path of ["/j/Class-7C", "/j/class-7c/", "/j/class-7c."]) {
    await page.goto(server.url + path);
    await shows(page, "#lamp", "Live");
    assert.equal(page.url(), `${server.url}/j/class-7c`);
  }
  await page.goto(`${server.url}/j/çay!`);
  await shows(page, "#state", /no such jar/);
});
