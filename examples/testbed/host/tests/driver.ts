// The page in headless Chromium, as the tests use it. SCREENSHOTS names a folder for their pictures,
// and CHROMIUM a browser that is not on the PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { chromium, type Page } from "playwright-core";
import { serve } from "../server.js";

export type Point = [number, number];
export const WINDOW = { width: 1300, height: 800 };

const folders = (process.env.PATH ?? "").split(delimiter);
const names = ["chromium", "chromium-browser", "google-chrome"];
const onPath = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
const { server, url } = await serve(0);
export { url };
export const page = await browser.newPage({ viewport: WINDOW });
const faults: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  await browser.close();
  server.close();
});

export const text = (id: string): Promise<string> => page.innerText(`#${id}`);
export const value = (id: string): Promise<string> => page.inputValue(`#${id}`);
export const options = (id: string): Promise<string[]> => page.locator(`#${id} option`).allTextContents();
export const row = (name: string): Promise<string> => page.innerText(`dt:text-is("${name}") + dd`);
export const count = async (name: string): Promise<number> => Number(await row(name));
export const tool = (name: string): Promise<void> => page.click(`#tools :text-is("${name}")`);

export async function started(): Promise<void> {
  await page.waitForSelector("#tables dd");
}

/** Paused, at tick 0. */
export async function open(query: string): Promise<void> {
  await page.goto(`${url}?paused=yes&${query}`);
  await started();
}

export async function step(ticks: number): Promise<void> {
  await page.$eval("#step", (button: HTMLElement, times) => {
    for (let done = 0; done < times; done++) button.click();
  }, ticks);
}

/** Steps until the outcome appears or goes, and returns it. */
export async function stepToNextOutcome(mostTicks: number): Promise<string> {
  await page.$eval("#step", (button: HTMLElement, most) => {
    const isShown = (): boolean => document.getElementById("outcome")?.textContent !== "";
    for (let done = 0, before = isShown(); done < most && isShown() === before; done++) button.click();
  }, mostTicks);
  return text("outcome");
}

export async function enter(id: string, typed: string): Promise<void> {
  await page.fill(`#${id}`, typed);
  await page.press(`#${id}`, "Enter");
}

/** To a place given in shares of the canvas. */
export async function point([x, y]: Point): Promise<void> {
  const box = await page.locator("canvas").boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
}

/** The share of the canvas at which a place is, in a fitted world of this size that starts at 0. */
export async function inWorld([columns, rows]: Point, [x, y]: Point, on: Page = page): Promise<Point> {
  const box = await on.locator("canvas").boundingBox();
  assert.ok(box);
  const scale = Math.min(box.width / columns, box.height / rows);
  return [0.5 + ((x - columns / 2) * scale) / box.width, 0.5 - ((y - rows / 2) * scale) / box.height];
}

/** A click, if there is no `to`. */
export async function drag(from: Point, to: Point = from, button: "left" | "right" = "left"): Promise<void> {
  await point(from);
  await page.mouse.down({ button });
  await point(to);
  await page.mouse.up({ button });
}

/** A resize is seen in one frame, and drawn in the next. */
async function drawn(): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** A hash of the canvas. */
export async function picture(): Promise<number> {
  await drawn();
  return page.$eval("canvas", (view) => {
    const { data } = view.getContext("2d")!.getImageData(0, 0, view.width, view.height);
    return new Int32Array(data.buffer).reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0);
  });
}

export interface Patch {
  /** The share of the canvas that has the colour, and the mean place of that, in shares too. */
  share: number;
  centre: Point;
}

/** By colour, as `rgb(1, 2, 3)`. */
export async function patches(): Promise<Map<string, Patch>> {
  await drawn();
  const list = await page.$eval("canvas", (view) => {
    const { width, height } = view;
    const sums = new Map<number, [number, number, number]>();
    new Int32Array(view.getContext("2d")!.getImageData(0, 0, width, height).data.buffer).forEach((pixel, at) => {
      const [pixels, x, y] = sums.get(pixel) ?? [0, 0, 0];
      sums.set(pixel, [pixels + 1, x + (at % width), y + Math.floor(at / width)]);
    });
    return [...sums].filter(([, [pixels]]) => pixels >= 20).map(([pixel, [pixels, x, y]]): [string, Patch] => [
      `rgb(${pixel & 255}, ${(pixel >> 8) & 255}, ${(pixel >> 16) & 255})`,
      { share: pixels / (width * height), centre: [x / pixels / width, y / pixels / height] },
    ]);
  });
  return new Map(list);
}

/** By text, the colour of its swatch. */
export async function legend(): Promise<Map<string, string>> {
  const keys = await page.$$eval("#legend li", (items) =>
    items.map((item): [string, string] => [item.textContent ?? "", item.querySelector("i")?.style.color ?? ""]),
  );
  return new Map(keys);
}

/** Where the picture has the colour of this key of the legend. */
export async function patchOf(key: string): Promise<Patch> {
  const colour = (await legend()).get(key);
  assert.ok(colour, `the legend has no "${key}"`);
  return (await patches()).get(colour) ?? { share: 0, centre: [NaN, NaN] };
}

export async function screenshot(name: string, on: Page = page): Promise<void> {
  if (!process.env.SCREENSHOTS) return;
  await drawn();
  // A picture of a whole page would give a phone a mouse.
  await on.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: on === page });
}
