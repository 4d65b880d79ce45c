// The wasm module, as typed calls. Its other side is src/testbed.rs.

export type Point = [number, number];

/** A setting's name, and its value as text. */
export type Change = [string, string];

export interface List {
  name: string;
  value: string;
  choices: string[];
}

export interface NumberBox {
  name: string;
  value: string;
  range: { least: number; most: number; isWhole: boolean };
  hint: string;
  /** The value is kept, but has no effect now. */
  isIdle: boolean;
}

export interface Tool {
  name: string;
  /** A letter that chooses it, as its number does. */
  key: string | null;
  hint: string;
  touchHint: string;
}

/** A button that acts at once. */
export interface Command {
  name: string;
  key: string;
  hint: string;
  /** It is given for one of a choice. */
  isOn: boolean | null;
}

export interface Key {
  shape: string;
  colour: string;
  text: string;
}

export interface Running {
  name: string;
  about: string;
  controls: (List | NumberBox)[];
  isPaused: boolean;
  ticksASecond: number;
  bounds: [Point, Point];
  tools: Tool[];
  legend: Key[];
}

/** In the world's units. A click has the same point twice. */
export interface Gesture {
  tool: string;
  from: Point;
  to: Point;
  hasShift: boolean;
}

/** The scale and the size are in the picture's pixels. */
export interface Viewport {
  centre: Point;
  scale: number;
  size: Point;
}

export interface Figures {
  ticks: number;
  outcome: string | null;
  tables: { title: string; rows: [string, string][] }[];
  commands: Command[];
}

interface Exports {
  memory: WebAssembly.Memory;
  message(length: number): number;
  answer(): number;
}

export class Library {
  private constructor(private readonly wasm: Exports) {}

  static async load(url: string): Promise<Library> {
    const { instance } = await WebAssembly.instantiateStreaming(fetch(url));
    return new Library(instance.exports as unknown as Exports);
  }

  /** Takes every good change. The first call starts a scene. */
  configure(changes: Change[]): { running: Running; refusals: string[] } {
    return this.ask({ kind: "configure", changes });
  }

  restart(): void {
    this.play({ kind: "restart" });
  }

  tick(): void {
    this.play({ kind: "tick" });
  }

  use(gesture: Gesture): void {
    this.play({ kind: "use", gesture });
  }

  command(name: string): void {
    this.play({ kind: "command", name });
  }

  figures(): Figures {
    return this.play({ kind: "figures" });
  }

  /** The picture is good until the next call. */
  draw(viewport: Viewport, gesture: Gesture | undefined): ImageData {
    type Picture = Record<"width" | "height" | "address", number>;
    const { width, height, address } = this.play<Picture>({ kind: "draw", ...viewport, gesture });
    const pixels = new Uint8ClampedArray(this.wasm.memory.buffer, address >>> 0, 4 * width * height);
    return new ImageData(pixels, width, height);
  }

  private play<Reply>(action: object): Reply {
    return this.ask({ kind: "play", action });
  }

  private ask<Reply>(request: object): Reply {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    this.message(bytes.length).set(bytes);
    const text = new TextDecoder().decode(this.message(this.wasm.answer()));
    const reply: { value: Reply } | { error: string } = JSON.parse(text);
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  }

  private message(length: number): Uint8Array {
    // The call may grow the memory, and replace its buffer.
    const address = this.wasm.message(length) >>> 0;
    return new Uint8Array(this.wasm.memory.buffer, address, length);
  }
}
