// Commanding the army.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, drag, open, page, patchOf, picture, point, screenshot, step, stepToNextOutcome } from "./driver.js";
import { text, tool, type Point } from "./driver.js";

const selectAll = (): Promise<void> => drag([0.01, 0.01], [0.99, 0.99]);
const send = (to: Point): Promise<void> => drag(to, to, "right");
const isNear = (a: Point, b: Point): boolean => Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.05;

test("a drag selects your own units, Shift adds, and a click takes one or none", async () => {
  await open("");
  assert.deepEqual([await count("soldiers"), await count("tanks"), await count("enemies")], [390, 10, 200]);
  await drag([0.02, 0.2], [0.4, 0.44]);
  const north = await count("selected");
  assert.ok(north > 100 && north < 300, `${north} are selected`);
  await page.keyboard.down("Shift");
  await drag([0.02, 0.44], [0.99, 0.99]);
  await page.keyboard.up("Shift");
  assert.equal(await count("selected"), 400);
  await drag([0.17, 0.44]);
  assert.equal(await count("selected"), 1);
  await drag([0.2, 0.7]);
  assert.equal(await count("selected"), 0);
  await send([0.3, 0.3]);
  assert.match(await text("error"), /Nobody is selected/);
});

test("a right click sends those who are selected, and no others", async () => {
  await open("population=60");
  await send([0.2, 0.25]);
  await step(500);
  assert.equal(await count("on the move"), 0);
  const { centre } = await patchOf("selected");
  assert.ok(isNear(centre, [0.2, 0.25]), `they are at ${centre}`);

  await drag([0.1, 0.1], [0.2, 0.4]);
  const selected = await count("selected");
  await send([0.3, 0.6]);
  await step(1);
  assert.ok(selected > 0 && selected < 40);
  assert.equal(await count("on the move"), selected);
});

test("buildings on the road bridge stop the tanks but not the soldiers, until they are removed", async () => {
  await open("population=60");
  await tool("Build");
  await drag([0.48, 0.15]);
  assert.match(await text("error"), /needs open ground/);
  await drag([0.43, 0.475], [0.43, 0.523]);
  assert.equal(await count("buildings"), 5);
  await step(1000);
  assert.deepEqual([await count("on the move"), await count("stopped short")], [0, await count("tanks")]);

  await tool("Demolish");
  await drag([0.41, 0.44], [0.46, 0.56]);
  assert.equal(await count("buildings"), 3);
  await send([0.66, 0.2]);
  await step(1000);
  assert.deepEqual([await count("on the move"), await count("stopped short")], [0, 0]);
});

test("the routes overlay follows an order at once", async () => {
  await open("overlay=none");
  await step(230);
  const bare = await picture();
  await page.selectOption("#overlay", "routes");
  const routes = await picture();
  await screenshot("army");
  await point([0.45, 0.3]);
  await page.mouse.wheel(0, -600);
  await screenshot("army-zoomed");
  await page.click("#fit");
  await send([0.1, 0.7]);
  assert.equal(new Set([bare, routes, await picture()]).size, 3);
});

test("an assault on the fort ends with a winner", async () => {
  await open("population=150");
  await selectAll();
  await send([0.84, 0.74]);
  await step(640);
  await screenshot("army-assault");
  assert.match(await stepToNextOutcome(3000), /^You won, with \d+ left/);
  assert.equal(await count("enemies"), 0);
});
