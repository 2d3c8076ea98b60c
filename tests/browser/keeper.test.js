import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  dragCells,
  eventually,
  OPERATOR_KEY,
  openDrawer,
  press,
  ready,
  shows,
  startServer,
  visit,
} from "./support/index.js";

const HOSTILE = "<img src=x onerror=a()>";

/** A jar called `club`, with its keeper in the keeper's drawer and one visitor. */
async function club(t) {
  const server = await startServer(t, "--paused --width 8 --height 8");
  const { key } = await server.request("/api/jars", { json: { name: "club", width: 32, height: 32 } });
  const keeper = await visit(t, server, { path: `/j/club#key=${key}`, name: "Grace" });
  const visitor = await visit(t, server, { path: "/j/club", name: HOSTILE });
  const drawer = await openDrawer(keeper, "keeper");
  await drawer.getByText("You are this jar’s keeper").waitFor();
  return { server, key, keeper, visitor, drawer };
}

test("a keeper's settings reach the jar and the other page", async (t) => {
  const { server, keeper, visitor, drawer } = await club(t);
  const theirs = await openDrawer(visitor, "keeper");
  const setting = async (name) => (await server.status("club"))[name];

  await drawer.getByRole("radio", { name: /^HighLife/ }).check();
  await drawer.getByRole("group", { name: "Survives" }).getByLabel("8").check();
  assert.equal(await setting("rule"), "B3/S23");
  await press(drawer, "Use this rule");
  await eventually(() => theirs.getByLabel("Rule", { exact: true }).inputValue(), "B36/S238");
  await drawer.getByLabel("Rule", { exact: true }).fill("B9/S");
  await press(drawer, "Use this rule");
  await shows(keeper, "#refusal", /from 0 to 8/);

  for (const [label, name, value] of [
    ["At the edge", "edge", "dead"],
    ["When nothing changes", "on_still", "continue"],
    ["When only ash", "on_stale", "reseed"],
  ]) {
    await drawer.getByLabel(label).selectOption(value);
    await eventually(() => theirs.getByLabel(label).inputValue(), value);
    assert.equal(await setting(name), value);
  }

  await drawer.getByLabel("Title").fill(HOSTILE);
  await press(drawer, "Save");
  await shows(visitor, "#jar-name", HOSTILE);
  await drawer.getByLabel("public shelf").uncheck();
  await eventually(() => setting("listed"), false);

  await drawer.getByLabel("Draw only").check();
  await eventually(() => theirs.getByLabel("At the edge").getAttribute("aria-disabled"), "true");
  await theirs.getByLabel("At the edge").press("ArrowUp");
  await shows(visitor, "#refusal", /up to its keeper/);
  await eventually(() => theirs.getByLabel("At the edge").inputValue(), "dead");
  assert.equal(await setting("edge"), "dead");
  assert.equal(await theirs.getByLabel("Draw only").count(), 0);
  await assertAccessible(keeper, "the keeper's controls");
});

test("a keeper mutes, pardons and removes a visitor, whose name stays text", async (t) => {
  const { server, keeper, visitor, drawer } = await club(t);
  await press(drawer, `Mute: ${HOSTILE}`);
  await eventually(() => visitor.evaluate(() => app.jar.you.muted));
  await dragCells(visitor, [1, 1]);
  await shows(visitor, "#refusal", /muted/);
  await shows(visitor, "#state", /muted/);

  await press(drawer, `Unmute: ${HOSTILE}`);
  await eventually(() => visitor.evaluate(() => app.jar.you.muted), false);
  await dragCells(visitor, [2, 2]);
  await eventually(() => server.cells("club"), [[2, 2]]);

  await press(drawer, `Remove: ${HOSTILE}`);
  await keeper.getByRole("dialog").getByText(HOSTILE).waitFor();
  assert.equal(await keeper.locator("img").count(), 0);
  await press(keeper.getByRole("dialog"), "Remove");
  await shows(visitor, "#state", /removed/);
  await press(visitor, "Step");
  await shows(visitor, "#refusal", /removed/);
  await eventually(() => drawer.locator(".visitors bdi").allTextContents(), ["Grace"]);

  await shows(keeper, ".sanctions li span", /^<img.*> removed until \d+:\d\d/);
  await assertAccessible(keeper, "the list of sanctions", ".sanctions");
  await press(drawer, `Take back: ${HOSTILE}`);
  await drawer.locator(".sanctions").waitFor({ state: "hidden" });
  await press(visitor, "Try again");
  await shows(visitor, "#lamp", "Live");
});

test("a keeper finds anyone in a crowd, and takes back the mute of one who has left", async (t) => {
  const { keeper, visitor, drawer } = await club(t);
  await visitor.evaluate(async () => {
    globalThis.crowd = [];
    for (let number = 1; number <= 205; number++) {
      const query = new URLSearchParams({ jar: "club", name: `Pupil ${number}`, device: `device-${number}` });
      crowd.push(new WebSocket(`ws://${location.host}/ws?${query}`));
      await new Promise((joined) => crowd.at(-1).addEventListener("message", joined));
    }
  });
  const names = () => drawer.locator(".visitors bdi").allTextContents();
  await press(drawer, "Next visitors");
  await eventually(async () => (await names()).at(-1), "Pupil 205");

  await drawer.getByLabel("Find a visitor").fill("pupil 204");
  await eventually(names, ["Pupil 204"]);
  await press(drawer, "Mute: Pupil 204");
  await drawer.getByRole("button", { name: "Unmute: Pupil 204" }).waitFor();
  await visitor.evaluate(() => crowd[203].close());
  await drawer.getByText("Nobody here has that name").waitFor();
  await shows(keeper, ".sanctions li span", /^Pupil 204 muted until/);
  await press(drawer, "Take back: Pupil 204");
  await drawer.locator(".sanctions").waitFor({ state: "hidden" });
});

test("a key with letters outside ASCII works over the socket and over HTTP", async (t) => {
  const key = "Şifre-çok-gizli-%41-生命";
  const server = await startServer(t, "--paused --width 8 --height 8", { key });
  const page = await visit(t, server, { path: `/#key=${encodeURIComponent(key)}` });
  const drawer = await openDrawer(page, "keeper");
  await drawer.getByLabel("Title").fill("Ours");
  await press(drawer, "Save");
  await shows(page, "#jar-name", "Ours");
});

test("a key that is forgotten in one tab is forgotten in all, for good", async (t) => {
  const { server, keeper, drawer } = await club(t);
  const other = await keeper.context().newPage();
  await other.goto(`${server.url}/j/club`);
  await ready(other);
  await eventually(() => other.evaluate(() => app.jar.you.role), "keeper");
  await press(drawer, "Forget the key here");
  await press(keeper.getByRole("dialog"), "Forget the key here");
  const roles = () => other.evaluate(() => [app.jar.you, ...app.jar.presence.visitors].map(({ role }) => role).join());
  await eventually(roles, "visitor,visitor,visitor,visitor");

  await other.evaluate(() => app.jar.connect());
  await ready(other);
  await eventually(roles, "visitor,visitor,visitor,visitor");
  assert.equal(await other.evaluate(() => localStorage["lifejar.key.club"]), '""');
});

test("a stranger's jar is not shown as mine because a jar of mine had its name", async (t) => {
  const { server, keeper } = await club(t);
  await keeper.goto(server.url);
  await ready(keeper);
  await (await openDrawer(keeper, "jars")).getByText("Jars you keep").waitFor();
  await server.request("/api/jars/club", { method: "DELETE" });
  await server.request("/api/jars", { json: { name: "club", title: "A stranger’s" } });
  const shelf = await openDrawer(keeper, "jars");
  await shelf.getByText("A stranger’s").waitFor();
  assert.equal(await shelf.getByText("Jars you keep").count(), 0);
});

test("a visitor who is removed while in the lessons is told so there", async (t) => {
  const { keeper, visitor, drawer } = await club(t);
  await openDrawer(visitor, "lessons");
  await press(drawer, `Remove: ${HOSTILE}`);
  await press(keeper.getByRole("dialog"), "Remove");
  await visitor.locator("#drawer").getByText("The keeper has removed you").waitFor();
  await shows(visitor, "#lamp", "Removed");
});

test("a replaced key is dead, its successor works, and deletion is asked about first", async (t) => {
  const { server, key, keeper, visitor, drawer } = await club(t);
  const dialog = keeper.getByRole("dialog");
  await press(drawer, "Replace the key");
  await press(dialog, "Replace the key");
  await shows(keeper, "#notices", /key is new/);
  await press(drawer, "Copy the keeper link");
  const link = await dialog.getByLabel("Link").inputValue();
  await press(dialog, "Close");

  const theirs = await openDrawer(visitor, "keeper");
  const unlock = async (text) => {
    await theirs.getByLabel("Key or keeper link").fill(text);
    await press(theirs, "Unlock");
  };
  await unlock(key);
  await shows(visitor, "#refusal", /does not open this jar/);
  await unlock(link);
  await press(theirs, "Forget the key here");
  await press(visitor.getByRole("dialog"), "Forget the key here");
  await theirs.getByLabel("Key or keeper link").waitFor();
  await ready(visitor);
  assert.equal(await visitor.evaluate(() => app.jar.key), "");

  await press(drawer, "Delete the jar");
  await press(dialog, "Cancel");
  assert.equal((await server.status("club")).name, "club");
  await press(drawer, "Delete the jar");
  await press(dialog, "Delete the jar");
  await keeper.waitForURL(`${server.url}/`);
  await ready(keeper);
  await eventually(() => visitor.evaluate(() => app.jar.link), "gone");
  await assert.rejects(server.status("club"), /not_found/);
});

test("a keeper whose key is replaced elsewhere is told so, and goes on as a visitor", async (t) => {
  const { server, keeper, drawer } = await club(t);
  await server.request("/api/jars/club/key", { method: "POST" });
  await shows(keeper, "#notices", /here as a visitor/);
  await drawer.getByLabel("Key or keeper link").waitFor();
  assert.equal(await keeper.evaluate(() => app.jar.key), "");
});

test("a stale keeper link costs nothing where the browser holds the good key", async (t) => {
  const { server, key, keeper } = await club(t);
  // Away first, since a change of the fragment alone does not load the page again.
  await keeper.goto(`${server.url}/api/server`);
  await keeper.goto(`${server.url}/j/club#key=stale`);
  await ready(keeper);
  await eventually(() => keeper.evaluate(() => [app.jar.you.role, app.jar.key]), ["keeper", key]);
  assert.equal(await keeper.textContent("#notices"), "");
});

test("the key lets a keeper draw from a browser that was muted", async (t) => {
  const { server, key, visitor, drawer } = await club(t);
  await press(drawer, `Mute: ${HOSTILE}`);
  await eventually(() => visitor.evaluate(() => app.jar.you.muted));
  await visitor.goto(`${server.url}/j/club#key=${key}`);
  await eventually(() => visitor.evaluate(() => app.jar.you.role), "keeper");
  await dragCells(visitor, [2, 2]);
  await eventually(() => server.cells("club"), [[2, 2]]);
});

test("whoever keeps another jar with the server's key is warned of what its keeper link holds", async (t) => {
  const server = await startServer(t, "--paused");
  await server.request("/api/jars", { json: { name: "pupil" } });
  const teacher = await visit(t, server, { path: `/j/pupil#key=${OPERATOR_KEY}` });
  await (await openDrawer(teacher, "keeper")).getByText("the link opens every jar here").waitFor();
});
