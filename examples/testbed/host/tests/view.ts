// Zooming, panning, and the size of the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browser, count, drag, inWorld, open, page, patchOf, picture, point, screenshot, step } from "./driver.js";
import { tool, url, value, WINDOW, type Point } from "./driver.js";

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
  // The map is 61 tiles wide, the radius within the rim is 0.35, and that of the dot 0.104. A square
  // would be 27% more.
  const { width, height } = await page.$eval("canvas", ({ width, height }) => ({ width, height }));
  const area = Math.PI * (0.35 ** 2 - 0.104 ** 2) * ((Math.exp(900 / 500) * width) / 61) ** 2;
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

test("the arrow keys pan after a scene has been chosen, and a new scene opens fitted", async () => {
  await open("scene=swap");
  const fitted = await picture();
  for (const hasChanged of [true, false]) {
    await page.focus("#scene");
    if (hasChanged) await page.selectOption("#scene", "door");
    await step(1);
    const [before, ticks] = [await picture(), await count("tick")];
    for (const key of ["ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
    assert.deepEqual([await value("scene"), await count("tick")], ["door", ticks]);
    assert.notEqual(await picture(), before);
  }
  await page.click("#zoom-in");
  await page.selectOption("#scene", "swap");
  assert.equal(await picture(), fitted);
});

test("on a phone every control fits a finger, no hint speaks of a mouse, and taps give orders", async (context) => {
  const phone = await browser.newPage({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });
  context.after(() => phone.close());
  const tap = async (place: Point): Promise<void> => {
    const [[x, y], box] = [await inWorld([96, 64], place, phone), await phone.locator("canvas").boundingBox()];
    assert.ok(box);
    await phone.touchscreen.tap(box.x + x * box.width, box.y + y * box.height);
  };
  for (const scene of ["colony", "hexagons", "wildfire", "pile", "army"]) {
    await phone.goto(`${url}?paused=yes&scene=${scene}`);
    await phone.waitForSelector("#tables dd");
    for (const control of await phone.locator(":is(button, select, input):visible").all()) {
      const box = await control.boundingBox();
      assert.ok(box && Math.min(box.width, box.height) >= 44 && box.x + box.width <= 375, await control.innerText());
    }
    for (const button of await phone.locator("#tools button").all()) {
      await button.tap();
      assert.doesNotMatch(await phone.innerText("body"), /click|scroll|right button|arrow keys|hold Shift/i);
    }
    await screenshot(`phone-${scene}`, phone);
  }
  const moving = (): Promise<string> => phone.innerText('dt:text-is("on the move") + dd');
  await phone.tap('#commands :text-is("Stop")');
  assert.equal(await moving(), "0");
  await phone.tap('#tools :text-is("Send")');
  await tap([30, 20]);
  await phone.tap("#shift");
  await tap([30, 50]);
  assert.deepEqual([await moving(), await phone.getAttribute("#shift", "aria-pressed")], ["400", "true"]);
  await screenshot("phone-waypoints", phone);
});
