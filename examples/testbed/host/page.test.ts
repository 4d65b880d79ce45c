// Drives the page in headless Chromium. SCREENSHOTS names a folder for a picture of each scene, and
// CHROMIUM a browser that is not on the PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "./server.js";

const folders = (process.env.PATH ?? "").split(delimiter);
const names = ["chromium", "chromium-browser", "google-chrome"];
const onPath = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
const { server, url } = await serve(0);
const page = await browser.newPage({ viewport: { width: 1300, height: 840 } });
const faults: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
await page.goto(url);

afterEach(() => assert.deepEqual(faults, []));
after(async () => {
  await browser.close();
  server.close();
});

const text = (id: string) => page.innerText(`#${id}`);
const figure = async (id: string) => Number(await text(id));
const picture = () => page.$eval("canvas", (view) => view.toDataURL());
const options = (id: string) => page.locator(`#${id} option`).allTextContents();
const row = (name: string) => page.innerText(`#tables dt:text-is("${name}") + dd`);

async function step(ticks: number) {
  await page.click("#step");
  await page.$eval("#step", (button: HTMLElement, more) => {
    for (let done = 0; done < more; done++) button.click();
  }, ticks - 1);
}

async function enter(id: string, value: string) {
  await page.fill(`#${id}`, value);
  await page.press(`#${id}`, "Enter");
}

/** To a place given in shares of the picture. */
async function point(x: number, y: number) {
  const box = await page.locator("canvas").boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
}

test("it runs by itself, pauses, and steps one tick at a time", async () => {
  await page.waitForFunction(() => Number(document.getElementById("ticks")?.textContent) > 2);
  await page.click("#pause");
  const [ticks, before] = [await figure("ticks"), await picture()];
  await page.waitForTimeout(500);
  assert.equal(await picture(), before);
  await step(1);
  assert.equal(await figure("ticks"), ticks + 1);
  assert.notEqual(await picture(), before);
  assert.ok(parseFloat(await text("time")) > 0);
  assert.deepEqual(await options("scene"), ["battle", "crowd", "hazards", "fog", "broad phase", "pile"]);
});

for (const scene of ["battle", "crowd", "hazards", "fog", "broad phase", "pile"]) {
  test(`${scene}: each overlay shows something, and shots and bombs kill`, async () => {
    await page.selectOption("#scene", scene);
    if (scene === "fog") await enter("population", "60");
    await step(70);
    const [overlays, pictures] = [await options("overlay"), new Set<string>()];
    for (const overlay of overlays.toReversed()) {
      await page.selectOption("#overlay", overlay);
      pictures.add(await picture());
    }
    assert.equal(pictures.size, overlays.length);

    for (const y of [0.5, 0.6, 0.7]) {
      await point(0.1, y + 0.2);
      await page.mouse.down();
      await point(0.9, y - 0.2);
      await page.mouse.up();
    }
    const alive = await figure("alive");
    await step(1);
    const shot = await figure("struck");
    assert.ok(shot > 0 && (await figure("alive")) < alive);

    for (const [x, y] of [[0.3, 0.4], [0.5, 0.85], [0.7, 0.65]] as const) {
      await point(x, y);
      await page.mouse.down();
      await page.mouse.up();
    }
    await step(8);
    assert.equal(await figure("struck"), shot, "the fuse still burns");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${scene}.png`) });
    await step(8);
    assert.ok((await figure("struck")) > shot);
    assert.equal(await text("error"), "");
  });
}

test("every algorithm finds the same pairs, and only those with cells take a size", async () => {
  await page.selectOption("#scene", "broad phase");
  const [algorithms, pairs, sized] = [await options("algorithm"), new Set<string>(), new Array<string>()];
  for (const algorithm of algorithms.toReversed()) {
    await page.selectOption("#algorithm", algorithm);
    await step(3);
    pairs.add(await row("pairs"));
    if (await page.isEnabled("#sector-size")) sized.push(algorithm);
  }
  assert.deepEqual([algorithms.length, pairs.size, sized], [11, 1, ["spatial-hash", "uniform-grid"]]);
});

test("the population and the sector size start the scene anew", async () => {
  await page.selectOption("#scene", "crowd");
  await enter("population", "400");
  await enter("sector-size", "20");
  // 400 walkers get a world 160 wide.
  assert.deepEqual([await figure("alive"), await figure("ticks")], [400, 0]);
  assert.match(await row("occupancy"), /% of 64$/);
});

test("a bad number is refused with its cause, and the scene goes on", async () => {
  await page.selectOption("#scene", "battle");
  for (const [id, value, cause] of [
    ["sector-size", "2.5", /whole number of tiles/],
    ["sector-size", "0", /the sector size is 0: here it must be from 1 to 32/],
    ["population", "1000000", /the population is 1000000: here it must be from 2 to 50000/],
    ["population", "", /whole number/],
  ] as const) {
    await enter(id, value);
    assert.match(await text("error"), cause);
  }
  await step(1);
  assert.deepEqual([await figure("alive"), await figure("ticks")], [2000, 1]);
  assert.equal((await page.request.get(`${url}../Cargo.toml`)).status(), 404);
});
