// Zooming, panning, and the size of the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, drag, open, page, patchOf, picture, point, screenshot, step, tool, value, WINDOW } from "./driver.js";

function assertNear(found: number, wanted: number, tolerance: number): void {
  assert.ok(Math.abs(found - wanted) <= tolerance, `${found} is not ${wanted}`);
}

test("the wheel zooms about the pointer, where a unit is a disc that a shot still hits", async () => {
  await open("scene=door&population=1");
  const [whole, small] = [await picture(), await patchOf("red on the move")];
  await point(small.centre);
  await page.mouse.wheel(0, -900);
  const large = await patchOf("red on the move");
  assertNear(large.centre[0], small.centre[0], 0.01);
  assertNear(large.centre[1], small.centre[1], 0.01);
  // The map is 61 tiles wide, and the radius within the rim is 0.35. A square would be 27% more.
  const { width, height } = await page.$eval("canvas", ({ width, height }) => ({ width, height }));
  const area = Math.PI * ((0.35 * Math.exp(900 / 500) * width) / 61) ** 2;
  assertNear((large.share * width * height) / area, 1, 0.06);

  await drag([0.1, large.centre[1]], [0.9, large.centre[1]]);
  await step(1);
  assert.equal(await count("alive"), 0);
  await page.click("#restart");
  await page.click("#fit");
  assert.equal(await picture(), whole);
});

test("the right button, the Pan tool and the arrow keys move the view", async () => {
  await open("scene=door&population=1");
  const place = async (): Promise<number> => (await patchOf("red on the move")).centre[0];
  const start = await place();
  await drag([0.5, 0.5], [0.6, 0.5], "right");
  assertNear(await place(), start + 0.1, 0.005);
  await tool("Pan");
  await drag([0.5, 0.5], [0.3, 0.5]);
  assertNear(await place(), start - 0.1, 0.005);
  await page.keyboard.press("ArrowRight");
  assert.ok((await place()) < start - 0.15);
});

test("two fingers zoom, and fire nothing", async () => {
  await open("scene=circle");
  const [before, touch] = [await picture(), await page.context().newCDPSession(page)];
  const fingers = (gap: number): { x: number; y: number }[] => [-gap, gap].map((x) => ({ x: 790 + x, y: 400 }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(400) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(250) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.notEqual(await picture(), before);
  await step(20);
  assert.equal(await count("struck by you"), 0);
});

test("a battle of 20,000 can be seen from close by", async () => {
  await open("scene=battle&population=20000");
  await step(30);
  const far = await patchOf("wall");
  await point([0.48, 0.5]);
  await page.mouse.wheel(0, -1000);
  await screenshot("battle-zoomed");
  assert.notEqual((await patchOf("wall")).share, far.share);
  assert.ok((await patchOf("red unit")).share > 0.005);
});

test("the canvas fills a wide window, and the legend can be read in a narrow one", async (context) => {
  context.after(() => page.setViewportSize(WINDOW));
  await open("scene=battle");
  await page.setViewportSize({ width: 1900, height: 1000 });
  await picture();
  const [width, height] = await page.$eval("canvas", (view) => [view.width, view.height] as const);
  assert.ok(width === 1900 - 280 && height > 850, `it is ${width} by ${height}`);

  await page.setViewportSize({ width: 375, height: 700 });
  for (const scene of ["battle&overlay=flow", "army"]) {
    await open(`scene=${scene}`);
    await screenshot(`narrow-${await value("scene")}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const areLegible = await page.$$eval("#legend li", (items) =>
      items.map((item) => item.getBoundingClientRect().right <= 375 && parseFloat(getComputedStyle(item).fontSize) >= 12),
    );
    assert.ok(areLegible.length > 10 && areLegible.every(Boolean));
  }
});
