// Runs the scene, and turns clicks and choices into calls of the library.

import { Library, type Point } from "./library.js";
import * as panel from "./panel.js";

const TICK_MS = 1000 / 60;
/** Figures visit every item, so they are not worked out in every frame. */
const FIGURES_MS = 400;
const TICKS_AVERAGED = 60;
/** A shorter drag, in the picture's pixels, is a click. */
const LEAST_DRAG = 8;

const library = await Library.load("testbed.wasm").catch((error: unknown): never => {
  panel.say("error", `the library did not load: ${error}`);
  throw error;
});
const menu = library.menu();
const view = panel.element("view", HTMLCanvasElement);
const pause = panel.element("pause", HTMLButtonElement);

let isPaused = false;
let times: number[] = [];
let drag: { from: Point; to: Point } | undefined;

function tick(): void {
  const start = performance.now();
  library.tick();
  times = [performance.now() - start, ...times].slice(0, TICKS_AVERAGED);
}

function draw(): void {
  const picture = library.draw(panel.overlay.value);
  if (view.width !== picture.width || view.height !== picture.height) {
    [view.width, view.height] = [picture.width, picture.height];
  }
  const context = view.getContext("2d");
  context?.putImageData(picture, 0, 0);
  if (context && drag) {
    context.strokeStyle = "#ff3cc8";
    context.stroke(new Path2D(`M ${drag.from} L ${drag.to}`));
  }
}

function report(): void {
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  panel.say("time", times.length > 0 ? `${mean.toFixed(3)} ms` : "–");
  panel.show(library.figures());
}

function start(): void {
  library.start(panel.settings(panel.chosenEntry(menu)));
  times = [];
  panel.say("error", "");
}

function chooseScene(): void {
  panel.reset(panel.chosenEntry(menu));
  start();
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  pause.textContent = paused ? "Play" : "Pause";
}

/** Shows a refusal, or else the outcome. */
function attempt(action: () => void): void {
  try {
    action();
    draw();
    report();
  } catch (error) {
    panel.say("error", error instanceof Error ? error.message : String(error));
  }
}

function pixelOf(event: PointerEvent): Point {
  const { left, top, width, height } = view.getBoundingClientRect();
  return [((event.clientX - left) * view.width) / width, ((event.clientY - top) * view.height) / height];
}

function on(target: HTMLElement, type: "click" | "change", action: () => void): void {
  target.addEventListener(type, () => attempt(action));
}

on(panel.scene, "change", chooseScene);
on(panel.overlay, "change", () => {});
for (const control of [panel.algorithm, panel.sectorSize, panel.population]) on(control, "change", start);
on(panel.element("restart", HTMLButtonElement), "click", start);
on(pause, "click", () => setPaused(!isPaused));
on(panel.element("step", HTMLButtonElement), "click", () => {
  setPaused(true);
  tick();
});

view.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  view.setPointerCapture(event.pointerId);
  drag = { from: pixelOf(event), to: pixelOf(event) };
});
view.addEventListener("pointermove", (event) => {
  if (!drag) return;
  drag.to = pixelOf(event);
  if (isPaused) draw();
});
view.addEventListener("pointercancel", () => attempt(() => (drag = undefined)));
view.addEventListener("pointerup", (event) => {
  if (!drag) return;
  const [from, to] = [drag.from, pixelOf(event)];
  const isClick = Math.hypot(to[0] - from[0], to[1] - from[1]) < LEAST_DRAG;
  drag = undefined;
  attempt(() => (isClick ? library.bomb(to) : library.shoot(from, to)));
});

let [nextTick, nextReport] = [0, 0];

function frame(now: number): void {
  requestAnimationFrame(frame);
  // A fast screen gets no more ticks, and a slow scene runs slowly and does not catch up.
  if (isPaused || now < nextTick - 2) return;
  nextTick = Math.max(nextTick + TICK_MS, now);
  tick();
  draw();
  if (now >= nextReport) {
    nextReport = now + FIGURES_MS;
    report();
  }
}

window.addEventListener("error", (event) => {
  setPaused(true);
  panel.say("error", event.message);
});
panel.offer(panel.scene, menu.scenes.map(({ name }) => name));
panel.offer(panel.algorithm, menu.algorithms);
attempt(chooseScene);
requestAnimationFrame(frame);
