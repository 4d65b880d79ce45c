// The controls and the address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, enter, open, options, page, picture, row, screenshot, started, step, text, value } from "./driver.js";

const values = (...ids: string[]): Promise<string[]> => Promise.all(ids.map(value));

test("a reload restores the settings", async () => {
  await open("");
  await page.selectOption("#scene", "broad phase");
  await page.selectOption("#overlay", "pairs");
  await page.selectOption("#algorithm", "spatial-hash");
  await enter("population", "321");
  await enter("sector-size", "17.3");
  const before = await picture();
  await page.reload();
  await started();
  const shown = await values("scene", "overlay", "algorithm", "population", "sector-size");
  assert.deepEqual(shown, ["broad phase", "pairs", "spatial-hash", "321", "17.3"]);
  assert.deepEqual([await count("alive"), await text("pause"), await text("error")], [321, "Play", ""]);
  assert.equal(await picture(), before);
});

test("a bad value in the address is named as text, the good ones are taken, and strangers ignored", async () => {
  for (const [query, cause] of [
    ["scene=<img src=x>", /^The scene cannot be "<img src=x>": it must be one of army, door,/],
    ["scene=door&overlay=fog", /overlay cannot be "fog": it must be one of none, routes/],
    ["scene=door&algorithm=bvh", /"door" has no algorithm/],
    ["scene=fog&sector-size=NaN", /sector size cannot be "NaN": here it must be a number from 0.25 to 4/],
    ["scene=pile&algorithm=brute-force&population=10001", /Brute force .* at most 10000, and not 10001/],
    ["scene=door&utm_source=mail&population=7", /^$/],
  ] as const) {
    await open(query);
    assert.match(await text("error"), cause);
    assert.equal(await page.locator("#error *").count(), 0);
  }
  assert.equal(await count("alive"), 7);
  assert.equal(new URL(page.url()).search, "?scene=door&overlay=none&population=7&paused=yes");
});

test("a refused choice names its cause, and the controls go on showing what runs", async () => {
  await open("scene=broad phase&population=20000");
  await page.selectOption("#algorithm", "brute-force");
  assert.match(await text("error"), /Brute force tests every pair, .* at most 10000, and not 20000/);
  assert.deepEqual([await value("algorithm"), await text("population-range")], ["auto", "2 to 100000"]);
  await screenshot("refusal");
  await enter("population", "500");
  await page.selectOption("#algorithm", "brute-force");
  assert.deepEqual([await text("error"), await text("population-range")], ["", "2 to 10000, for brute-force"]);

  await open("scene=battle");
  await step(1);
  for (const [id, typed, cause] of [
    ["sector-size", "2.5", /sector size cannot be "2.5": here it must be a whole number from 1 to 32/],
    ["population", "1000000", /population cannot be "1000000": .* from 2 to 50000/],
    ["population", "", /whole number/],
  ] as const) {
    await enter(id, typed);
    assert.match(await text("error"), cause);
    assert.deepEqual([await values("population", "sector-size"), await count("tick")], [["2000", "4"], 1]);
  }
  assert.equal(await page.isVisible("#algorithm"), false);
});

test("a change of algorithm keeps the typed size, the paused tick and the pairs", async () => {
  for (const scene of ["broad phase", "pile"]) {
    await open(`scene=${scene}&algorithm=uniform-grid&overlay=none&population=300`);
    await enter("sector-size", "12.5");
    await step(60);
    const [pairs, sized] = [await count("pairs"), new Array<string>()];
    assert.ok(pairs > 0);
    for (const algorithm of await options("algorithm")) {
      await page.selectOption("#algorithm", algorithm);
      assert.deepEqual([await value("sector-size"), await count("tick"), await count("pairs")], ["12.5", 60, pairs]);
      if (await page.isEnabled("#sector-size")) sized.push(algorithm);
    }
    assert.deepEqual([sized, await text("pause")], [["uniform-grid", "spatial-hash"], "Play"]);
  }
});

test("the chosen algorithm is the one that runs", async () => {
  await open("scene=broad phase&population=300");
  const everyPair = (300 * 299) / 2;
  const cells = new Set([await picture()]);
  assert.ok((await count("tests in the last tick")) < everyPair / 4);
  for (const algorithm of ["uniform-grid", "sweep-and-prune", "brute-force"]) {
    await page.selectOption("#algorithm", algorithm);
    cells.add(await picture());
  }
  assert.equal(cells.size, 4);
  await step(1);
  assert.ok((await count("tests in the last tick")) >= everyPair);
});

test("the population and the sector size start the scene anew", async () => {
  await open("scene=crowd");
  await step(1);
  await enter("population", "400");
  await enter("sector-size", "20");
  // 400 walkers get a world 160 wide.
  assert.deepEqual([await count("alive"), await count("tick")], [400, 0]);
  assert.match(await row("occupancy"), /% of 64$/);
});

test("every suggested size is one that the box takes", async () => {
  for (const scene of ["battle", "hazards"]) {
    await open(`scene=${scene}&population=6000`);
    await step(40);
    const sizes = await page.locator('dt:text-is("suggested size") + dd').allTextContents();
    assert.ok(sizes.length > 0, scene);
    for (const size of sizes) {
      await enter("sector-size", size);
      assert.deepEqual([await text("error"), await value("sector-size")], ["", size]);
    }
  }
});
