// Turns the pointer and the keys into moves of the camera, and into gestures with the chosen tool.

import type { Camera } from "./camera.js";
import { element } from "./dom.js";
import type { Gesture, Point } from "./library.js";
import { PAN, type Toolbar } from "./toolbar.js";

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 6;
const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
/** The tool of a right click, in a scene that has it. */
const SEND = "Send";
const [LEFT, RIGHT] = [0, 2];
const ARROWS = new Map<string, Point>([
  ["ArrowLeft", [PAN_STEP, 0]],
  ["ArrowRight", [-PAN_STEP, 0]],
  ["ArrowUp", [0, PAN_STEP]],
  ["ArrowDown", [0, -PAN_STEP]],
]);

interface Drag {
  button: number;
  start: Point;
  /** The start in the world, which stays put if the camera moves. */
  from: Point;
  hasMoved: boolean;
  /** A second finger has made it a pinch. */
  isPinch: boolean;
}

export interface Listener {
  /** The picture is out of date. */
  redraw(): void;
  use(gesture: Gesture): void;
}

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const pixelOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];

export class Input {
  private drag: Drag | undefined;
  private hover: Point | undefined;
  /** Where each pointer that is down was last. */
  private readonly pointers = new Map<number, Point>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly toolbar: Toolbar,
    private readonly listener: Listener,
  ) {
    const on = <Type extends keyof HTMLElementEventMap>(
      target: HTMLElement,
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ): void =>
      target.addEventListener(type, (event) => {
        handle(event);
        listener.redraw();
      });
    on(canvas, "pointerdown", (event) => this.press(event));
    on(canvas, "pointermove", (event) => this.move(event));
    on(canvas, "pointerup", (event) => this.release(event));
    on(canvas, "pointercancel", (event) => this.forget(event));
    on(canvas, "pointerleave", () => (this.hover = undefined));
    on(canvas, "contextmenu", (event) => event.preventDefault());
    on(canvas, "wheel", (event) => this.scroll(event));
    on(document.body, "keydown", (event) => this.type(event));
    on(element("zoom-in", HTMLElement), "click", () => camera.zoomBy(ZOOM_STEP));
    on(element("zoom-out", HTMLElement), "click", () => camera.zoomBy(1 / ZOOM_STEP));
    on(element("fit", HTMLElement), "click", () => camera.fit());
  }

  /** What the left button would do if it were let go now. */
  pending(hasShift = false): Gesture | undefined {
    if (!this.hover || this.isPanning()) return undefined;
    const to = this.camera.toWorld(this.hover);
    return { tool: this.toolbar.tool.name, from: this.drag?.hasMoved ? this.drag.from : to, to, hasShift };
  }

  private isPanning(): boolean {
    return this.toolbar.tool === PAN || (this.drag !== undefined && (this.drag.button !== LEFT || this.drag.isPinch));
  }

  private press(event: PointerEvent): void {
    const start = pixelOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, start);
    this.hover = start;
    const isPinch = this.pointers.size > 1;
    this.drag = { button: event.button, start, from: this.camera.toWorld(start), hasMoved: isPinch, isPinch };
  }

  private move(event: PointerEvent): void {
    const [now, before] = [pixelOf(event), this.pointers.get(event.pointerId)];
    this.hover = now;
    if (!this.drag || !before) return;
    this.drag.hasMoved ||= distance(now, this.drag.start) >= LEAST_DRAG;
    if (!this.drag.hasMoved) return;
    this.pointers.set(event.pointerId, now);
    if (!this.isPanning()) return;
    const fingers = this.pointers.size;
    this.camera.pan([(now[0] - before[0]) / fingers, (now[1] - before[1]) / fingers]);
    const [, other] = [...this.pointers].find(([id]) => id !== event.pointerId) ?? [];
    if (!other) return;
    const between: Point = [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2];
    this.camera.zoomBy(distance(now, other) / Math.max(distance(before, other), 1), between);
  }

  private release(event: PointerEvent): void {
    const hasShift = event.shiftKey || this.toolbar.hasShift;
    const [drag, gesture] = [this.drag, this.pending(hasShift)];
    this.forget(event);
    if (drag?.button === RIGHT && !drag.hasMoved && this.toolbar.has(SEND)) {
      this.listener.use({ tool: SEND, from: drag.from, to: drag.from, hasShift });
    } else if (drag && gesture) {
      this.listener.use(gesture);
    }
  }

  private forget(event: PointerEvent): void {
    this.pointers.delete(event.pointerId);
    if (this.pointers.size === 0) this.drag = undefined;
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A trackpad's pinch comes as a wheel with Ctrl, in much smaller steps.
    this.camera.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), pixelOf(event));
  }

  private type(event: KeyboardEvent): void {
    // A list that is closed does not get these keys, since it would change the scene and lose the game.
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS.get(event.key);
    if (arrow) this.camera.pan(arrow);
    else if (event.key === "+" || event.key === "=") this.camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") this.camera.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") this.camera.fit();
    else if (event.key === "Escape") this.drag = undefined;
    else if (!this.toolbar.type(event.key)) return;
    event.preventDefault();
  }
}
