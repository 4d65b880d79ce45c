// Runs the scene, and joins the controls, the address and the pointer to the library.

import { readAddress, writeAddress } from "./address.js";
import { Camera } from "./camera.js";
import { onChange, showControls } from "./controls.js";
import { element, say } from "./dom.js";
import { Input } from "./input.js";
import { Library, type Change, type Running } from "./library.js";
import { showFigures, showLegend } from "./readouts.js";
import { Toolbar } from "./toolbar.js";

/** Figures visit every item, so they are not worked out in every frame. */
const FIGURES_MS = 250;
const TICKS_AVERAGED = 60;

const library = await Library.load("testbed.wasm").catch((error: unknown): never => {
  say("error", `The library did not load: ${error}`);
  throw error;
});
const view = element("view", HTMLCanvasElement);
const camera = new Camera(view);
const toolbar = new Toolbar(view, (name) => play(() => library.command(name)));
const input = new Input(view, camera, toolbar, {
  redraw: () => (isStale = true),
  use: (gesture) => play(() => library.use(gesture)),
});

let running: Running | undefined;
let times: number[] = [];
let isStale = true;

function tick(): void {
  const start = performance.now();
  library.tick();
  times = [performance.now() - start, ...times].slice(0, TICKS_AVERAGED);
  isStale = true;
}

function draw(): void {
  isStale = false;
  const picture = library.draw(camera.viewport(), input.pending());
  if (view.width !== picture.width || view.height !== picture.height) {
    [view.width, view.height] = [picture.width, picture.height];
  }
  view.getContext("2d")?.putImageData(picture, 0, 0);
}

/** Shows what runs afterwards, and returns the refusals. */
function configure(changes: Change[]): string[] {
  const reply = library.configure(changes);
  running = reply.running;
  showControls(running);
  showLegend(running.legend);
  writeAddress(running);
  say("about", running.about);
  camera.show(running.name, running.bounds);
  toolbar.offerTools(running.tools);
  return reply.refusals;
}

function change(changes: Change[]): void {
  const refusals = configure(changes);
  say("error", refusals.join("\n"));
  if (refusals.length === 0 && changes.some(([name]) => name !== "overlay")) times = [];
}

function setPaused(isPaused: boolean): void {
  if (isPaused !== running?.isPaused) configure([["paused", isPaused ? "yes" : "no"]]);
}

function report(): void {
  const figures = library.figures();
  showFigures(figures, times);
  toolbar.offerCommands(figures.commands);
}

/** Shows a refusal, or else the outcome. */
function attempt(action: () => void): void {
  try {
    action();
    report();
  } catch (error) {
    say("error", error instanceof Error ? error.message : String(error));
  }
  isStale = true;
}

/** A move of the visitor's, which outdates the last refusal. */
function play(move: () => void): void {
  say("error", "");
  attempt(move);
}

function onClick(id: string, action: () => void): void {
  element(id, HTMLElement).addEventListener("click", () => attempt(action));
}

let [nextTick, nextFigures] = [0, 0];

function frame(now: number): void {
  // A fast screen gets no more ticks, and a slow scene runs slowly and does not catch up.
  if (running && !running.isPaused && now >= nextTick - 2) {
    nextTick = Math.max(nextTick + 1000 / running.ticksASecond, now);
    tick();
    if (now >= nextFigures) {
      nextFigures = now + FIGURES_MS;
      report();
    }
  }
  if (isStale) draw();
  requestAnimationFrame(frame);
}

onChange((one) => attempt(() => change([one])));
onClick("pause", () => setPaused(!running?.isPaused));
onClick("step", () => {
  setPaused(true);
  tick();
});
onClick("restart", () => {
  library.restart();
  times = [];
});
onClick("error", () => say("error", ""));
new ResizeObserver(() => (isStale = true)).observe(view);
window.addEventListener("error", (event) => say("error", `The testbed has stopped: ${event.message}. Reload it.`));

attempt(() => change(readAddress()));
requestAnimationFrame(frame);
