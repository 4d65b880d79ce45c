// Commanding the army.

import assert from "node:assert/strict";
import { test } from "node:test";
import { count, drag, open, page, patchOf, picture, point, screenshot, step, stepToNextOutcome } from "./driver.js";
import { inWorld, text, tool, type Point } from "./driver.js";

const MAP: Point = [96, 64];
const at = (place: Point): Promise<Point> => inWorld(MAP, place);
const sweep = async (from: Point, to: Point = from): Promise<void> => drag(await at(from), await at(to));
const send = async (to: Point): Promise<void> => drag(await at(to), await at(to), "right");
const command = (name: string): Promise<void> => page.click(`#commands :text-is("${name}")`);
const counts = (...names: string[]): Promise<number[]> => Promise.all(names.map(count));

async function withShift(action: () => Promise<void>): Promise<void> {
  await page.keyboard.down("Shift");
  await action();
  await page.keyboard.up("Shift");
}

/** Those of this key of the legend are round a place, to within about four tiles. */
async function assertAt(key: string, place: Point): Promise<void> {
  const [{ centre }, [x, y]] = [await patchOf(key), await at(place)];
  assert.ok(Math.hypot(centre[0] - x, centre[1] - y) < 0.05, `they are at ${centre}, not ${[x, y]}`);
}

/** Returns the seconds of game time that it took. */
async function comeToRest(mostSeconds: number): Promise<number> {
  for (let seconds = 1; seconds <= mostSeconds; seconds++) {
    await step(60);
    if ((await count("on the move")) === 0) return seconds;
  }
  await screenshot("army-late");
  assert.fail(`${await count("on the move")} are still on the move`);
}

test("a drag selects your own units, Shift adds, and a click takes one or none", async () => {
  await open("");
  assert.deepEqual(await counts("soldiers", "tanks", "flyers", "enemies"), [382, 10, 8, 200]);
  await sweep([1, 55], [40, 36]);
  const north = await count("selected");
  assert.ok(north > 100 && north < 300, `${north} are selected`);
  await withShift(() => sweep([1, 36], [95, 1]));
  assert.equal(await count("selected"), 400);
  await sweep([16, 36]);
  assert.equal(await count("selected"), 1);
  await sweep([20, 20]);
  assert.equal(await count("selected"), 0);
  await send([30, 40]);
  assert.match(await text("error"), /Nobody is selected/);
});

test("a right click sends those who are selected, whose colour says whether they move", async () => {
  await open("population=60");
  await send([20, 46]);
  await step(30);
  assert.ok((await patchOf("selected, moving")).share > 0 && (await patchOf("selected, at rest")).share === 0);
  await comeToRest(8);
  assert.equal((await patchOf("selected, moving")).share, 0);
  await assertAt("selected, at rest", [20, 46]);

  await sweep([10, 56], [19, 38]);
  const selected = await count("selected");
  await send([30, 25]);
  await step(1);
  assert.ok(selected > 0 && selected < 40);
  assert.equal(await count("on the move"), selected);
});

test("Hold and Stop end a march, by their keys too", async () => {
  await open("population=60");
  await step(30);
  await page.keyboard.press("h");
  assert.deepEqual(await counts("on the move", "holding"), [0, 40]);
  await command("Stop");
  assert.deepEqual(await counts("on the move", "holding"), [0, 0]);
});

test("Shift adds a waypoint, and those that are passed stay passed", async () => {
  await open("population=60&overlay=none");
  await send([34, 42]);
  await withShift(() => send([34, 32]));
  await withShift(() => send([12, 22]));
  await step(150);
  await assertAt("selected, moving", [32, 40]);
  await step(200);
  await withShift(() => send([12, 40]));
  await page.selectOption("#overlay", "routes");
  await screenshot("army-waypoints");
  assert.ok((await comeToRest(20)) < 9);
  await assertAt("selected, at rest", [12, 40]);
});

test("a patrol goes there and back for ever", async () => {
  await open("population=30&overlay=none");
  await tool("Patrol");
  await sweep([36, 36]);
  const places: number[] = [];
  for (let look = 0; look < 12; look++) {
    await step(75);
    places.push((await patchOf("selected, moving")).centre[0]);
  }
  const [middle] = await at([26, 36]);
  const crossings = places.filter((x, look) => look > 0 && x < middle !== (places[look - 1] ?? x) < middle);
  assert.ok(crossings.length >= 3 && (await count("on the move")) === 20, String(places));
});

test("a line is broad, and a column is long", async () => {
  for (const [shape, isBroad] of [["Line", true], ["Column", false]] as const) {
    await open("population=90");
    await command(shape);
    assert.equal(await page.innerText('#commands [aria-pressed="true"]'), shape);
    await send([70, 33]);
    await step(320);
    await screenshot(`army-${shape}`);
    await send([20, 33]);
    await comeToRest(25);
    await sweep([1, 34.2], [45, 31.8]);
    const inTheMiddle = await count("selected");
    assert.ok(isBroad ? inTheMiddle < 30 : inTheMiddle > 50, `${inTheMiddle} in the middle of a ${shape}`);
  }
});

test("buildings on the road bridge stop the tanks alone, and your own gates nobody", async () => {
  await open("population=60");
  await tool("Build");
  await sweep([46, 56]);
  assert.match(await text("error"), /needs open ground/);
  await sweep([41.5, 30.5], [41.5, 33.5]);
  assert.equal(await count("buildings"), 5);
  await comeToRest(20);
  assert.equal(await count("stopped short"), await count("tanks"));

  await tool("Demolish");
  await sweep([40, 29], [43, 35]);
  assert.equal(await count("buildings"), 3);
  await tool("Gate");
  await sweep([41.5, 30.5], [41.5, 33.5]);
  await send([64, 52]);
  await comeToRest(20);
  assert.deepEqual(await counts("buildings", "stopped short"), [5, 0]);
});

test("only flyers get to the middle of a wood", async () => {
  await open("population=150");
  await send([5, 5]);
  await comeToRest(25);
  assert.equal(await count("stopped short"), 100 - (await count("flyers")));
});

test("two squads with tanks swap sides through a gap one building wide", async () => {
  await open("");
  await command("Stop");
  await tool("Build");
  await sweep([1.5, 37.5], [16.5, 37.5]);
  await sweep([22.5, 37.5], [37.5, 37.5]);
  await sweep([39.5, 40.5]);
  await sweep([41.5, 49.5]); // on the footbridge
  assert.equal(await count("buildings"), 3 + 13);
  await step(120);
  await tool("Select");
  await sweep([1, 62], [40, 37.5]);
  await send([18, 25]);
  await sweep([1, 12], [40, 37.5]);
  await send([16, 48]);
  await step(900);
  await screenshot("army-gap");
  await comeToRest(75);
  assert.equal(await count("stopped short"), 0);
  await assertAt("selected, at rest", [16, 48]);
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
  await send([10, 20]);
  assert.equal(new Set([bare, routes, await picture()]).size, 3);
});

test("an attack-move on the fort stops to fire, and ends with a winner", async () => {
  await open("population=150");
  await page.keyboard.press("a");
  await sweep([86, 16]);
  await step(560);
  await screenshot("army-assault");
  assert.ok((await count("firing")) > 0 && (await count("on the move")) > (await count("firing")));
  assert.match(await stepToNextOutcome(5000), /^You won, with \d+ left/);
  assert.equal(await count("enemies"), 0);
});
