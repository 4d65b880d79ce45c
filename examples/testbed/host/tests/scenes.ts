// What each scene shows, and how it ends.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, drag, legend, open, options, page, patches, patchOf, picture, row, screenshot } from "./driver.js";
import { inWorld, started, step, stepToNextOutcome, text, tool, url, value, type Point } from "./driver.js";

const UNARMED = ["colony", "hexagons", "wildfire"];
const ARMED = ["door", "swap", "circle", "battle", "crowd", "hazards", "fog", "broad phase", "pile"];

test("the army runs by itself, pauses, and steps one tick at a time", async () => {
  await page.goto(url);
  await started();
  assert.equal(await value("scene"), "army");
  assert.deepEqual((await options("scene")).toSorted(), ["army", ...UNARMED, ...ARMED].toSorted());
  await page.waitForFunction(() => Number(document.getElementById("ticks")?.textContent) > 2);
  await page.click("#pause");
  const [ticks, before] = [await count("tick"), await picture()];
  await page.waitForTimeout(300);
  assert.equal(await picture(), before);
  await step(1);
  assert.equal(await count("tick"), ticks + 1);
  assert.notEqual(await picture(), before);
  assert.ok(parseFloat(await text("time")) > 0);
  assert.equal((await page.request.get(`${url}../Cargo.toml`)).status(), 404);
});

for (const scene of [...UNARMED, ...ARMED]) {
  test(`${scene}: each overlay has its own picture and legend`, async () => {
    await open(`scene=${scene}`);
    await step(scene === "swap" ? 250 : 90);
    const [overlays, pictures, legends] = [await options("overlay"), new Set<number>(), new Set<string>()];
    for (const overlay of overlays.toReversed()) {
      await page.selectOption("#overlay", overlay);
      pictures.add(await picture());
      legends.add(await text("legend"));
    }
    await screenshot(scene);
    assert.equal(pictures.size, overlays.length);
    // The two teams' sight has the same colours.
    assert.equal(legends.size, overlays.length - Number(scene === "fog"));
  });
}

for (const scene of ARMED) {
  test(`${scene}: shots kill at once, and bombs after their fuse`, async () => {
    await open(`scene=${scene}${scene === "fog" ? "&population=200" : ""}`);
    await step(scene === "circle" ? 90 : 20);
    const alive = await count("alive");
    await drag([0.1, 0.55], [0.9, 0.45]);
    await step(1);
    const shot = await count("struck by you");
    assert.ok(shot > 0 && (await count("alive")) < alive);

    const targets: Point[] = [[0.3, 0.45], [0.5, 0.5], [0.7, 0.55]];
    for (const target of targets) await drag(target);
    await step(8);
    assert.equal(await count("struck by you"), shot, "the fuse still burns");
    await step(8);
    assert.ok((await count("struck by you")) > shot);
    assert.equal(await text("error"), "");
  });
}

test("the legend names every solid colour that covers a thousandth of the picture", async () => {
  for (const scene of ["swap", "circle", "crowd", "broad phase"]) {
    await open(`scene=${scene}&overlay=none`);
    await step(150);
    // The page's background, and the rims and shadows of discs.
    const named = new Set([...(await legend()).values(), "rgb(10, 12, 15)", "rgb(12, 15, 14)"]);
    const unnamed = [...(await patches())].filter(([colour, { share }]) => share > 0.001 && !named.has(colour));
    assert.deepEqual(unnamed, [], scene);
  }
});

test("the pile's legend has the colours that its discs are drawn in", async () => {
  await open("scene=pile");
  await step(220);
  for (const key of ["loose", "pressed", "squeezed", "squeezed hard", "crushed"]) {
    assert.ok((await patchOf(key)).share > 0, key);
  }
});

test("everyone arrives in the crowd's scenes", async () => {
  for (const scene of ["door", "swap", "circle"]) {
    await open(`scene=${scene}&population=51`);
    assert.match(await stepToNextOutcome(2000), /^Everyone arrived/, scene);
    assert.equal(await count("arrived"), 51);
  }
});

test("the battle has figures at tick 0, says who won, and starts again", async () => {
  await open("scene=battle&population=200");
  assert.equal(await count("items"), 200 + 2, "with a VIP for each army");
  assert.match(await row("fullest sector"), /^\d+ in/);
  const [, winner] = /^(Red|Blue) won, with \d+ left/.exec(await stepToNextOutcome(5000)) ?? [];
  assert.ok(winner);
  assert.equal(await count(winner === "Red" ? "blue" : "red"), 0);
  await screenshot("battle-won");
  assert.equal(await stepToNextOutcome(200), "");
  assert.deepEqual([await count("tick"), await count("alive")], [0, 200]);
});

test("a click lights the woods, and the fire burns out", async () => {
  await open("scene=wildfire");
  const burning = await count("burning");
  await drag([0.5, 0.1]);
  assert.ok((await count("burning")) > burning);
  assert.match(await stepToNextOutcome(2000), /^The fire is out/);
  assert.ok((await count("ash")) > 1000);
});

test("cells lie under the scene and leave it to be seen, even those of a sweep", async () => {
  for (const [query, key] of [
    ["scene=battle&sector-size=1", "red unit"],
    ["scene=broad phase&algorithm=sweep-and-prune", "in a pair"],
  ] as const) {
    await open(`${query}&overlay=none`);
    await step(5);
    const { share } = await patchOf(key);
    await page.selectOption("#overlay", "cells");
    await screenshot(`cells-${await value("scene")}`);
    assert.ok(share > 0 && (await patchOf(key)).share > 0.9 * share, query);
  }
});

test("the pile's cells are drawn over its discs, which can still be seen", async () => {
  for (const algorithm of ["uniform-grid", "sweep-and-prune"]) {
    await open(`scene=pile&algorithm=${algorithm}`);
    await step(120);
    const bare = (await patchOf("loose")).share;
    await page.selectOption("#overlay", "cells");
    await screenshot(`cells-pile-${algorithm}`);
    const left = (await patchOf("loose")).share / bare;
    assert.ok(left < 0.99 && (left > 0.7 || algorithm === "sweep-and-prune"), `${left} is left by ${algorithm}`);
  }
});

test("a colony's room warms up, is parted by a wall, and cools when it is opened", async () => {
  await open("scene=colony");
  const at = (place: Point): Promise<Point> => inWorld([40, 18], place);
  const [rooms, logs] = [await count("rooms"), await count("logs")];
  await step(100);
  assert.ok((await count("logs")) < logs && (await count("warmest, over outdoors")) > 10);
  await drag(await at([11.5, 5.5]), await at([11.5, 14.5]));
  assert.equal(await count("rooms"), rooms + 1);
  await tool("Clear");
  await drag(await at([1.5, 9.5]), await at([38.5, 9.5]));
  await drag(await at([1.5, 13.5]), await at([38.5, 13.5]));
  assert.equal(await count("rooms"), 1);
  assert.ok((await count("warmest, over outdoors")) < 10);
});

test("the scout crosses the seam, and a new city moves the borders", async () => {
  await open("scene=hexagons");
  assert.equal(await count("the scout's column"), 39);
  await step(await count("steps to go"));
  assert.deepEqual([await count("the scout's column"), await count("steps to go")], [9, 0]);
  const [blue, red] = [await count("blue's provinces"), await count("red's provinces")];
  await tool("Red city");
  await drag([0.97, 0.5]);
  assert.equal(await count("cities"), 6);
  assert.ok((await count("blue's provinces")) < blue && (await count("red's provinces")) > red);
  await tool("Walk");
  await drag([0.97, 0.5]);
  const steps = await count("steps to go");
  assert.ok(steps >= 10 && steps < 20, `${steps} steps are not the short way round`);
});
