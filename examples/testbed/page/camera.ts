// Which part of the world the canvas shows. A pixel here is a CSS pixel from its top left.

import type { Point, Viewport } from "./library.js";

/** The largest scale, in pixels to a world unit. */
const MOST_SCALE = 120;
/** The smallest zoom, where 1 fits the world. */
const LEAST_ZOOM = 0.5;
/** The picture is drawn without the GPU, so a large screen gets fewer pixels than it has. */
const MOST_PIXELS = 3e6;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export class Camera {
  private bounds: [Point, Point] = [[0, 0], [1, 1]];
  private scene = "";
  private centre: Point = [0, 0];
  private zoom = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** Fits a new world, and stays where it is in the same one. */
  show(scene: string, bounds: [Point, Point]): void {
    if (scene === this.scene && String(bounds) === String(this.bounds)) return;
    [this.scene, this.bounds] = [scene, bounds];
    this.fit();
  }

  fit(): void {
    const [low, high] = this.bounds;
    this.centre = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
    this.zoom = 1;
  }

  /** Moves the world by so many pixels. The middle of the canvas never leaves it. */
  pan([right, down]: Point): void {
    const [[low, high], scale] = [this.bounds, this.scale()];
    this.centre = [
      clamp(this.centre[0] - right / scale, low[0], high[0]),
      clamp(this.centre[1] + down / scale, low[1], high[1]),
    ];
  }

  /** What is under the pixel stays there. */
  zoomBy(factor: number, pixel: Point = this.middle()): void {
    const [before, middle] = [this.zoom, this.middle()];
    this.zoom = clamp(before * factor, LEAST_ZOOM, Math.max(1, (before * MOST_SCALE) / this.scale()));
    const shift = 1 - this.zoom / before;
    this.pan([(pixel[0] - middle[0]) * shift, (pixel[1] - middle[1]) * shift]);
  }

  toWorld([x, y]: Point): Point {
    const [middle, scale] = [this.middle(), this.scale()];
    return [this.centre[0] + (x - middle[0]) / scale, this.centre[1] - (y - middle[1]) / scale];
  }

  viewport(): Viewport {
    const [width, height] = this.size();
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    const size: Point = [Math.round(width * density), Math.round(height * density)];
    return { centre: this.centre, scale: this.scale() * density, size };
  }

  private size(): Point {
    return [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
  }

  private middle(): Point {
    const [width, height] = this.size();
    return [width / 2, height / 2];
  }

  private scale(): number {
    const [[low, high], [width, height]] = [this.bounds, this.size()];
    return this.zoom * Math.min(width / (high[0] - low[0]), height / (high[1] - low[1]));
  }
}
