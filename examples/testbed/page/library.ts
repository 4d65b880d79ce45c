// The wasm module, as typed calls. Its other side is src/testbed.rs.

export type Point = [number, number];

export interface Dial {
  least: number;
  usual: number;
  most: number;
}

export interface Entry {
  name: string;
  about: string;
  overlays: string[];
  hasAlgorithm: boolean;
  sizesCellsOnly: boolean;
  sectorSize: Dial;
  population: Dial;
}

export interface Menu {
  scenes: Entry[];
  algorithms: string[];
}

export interface Settings {
  scene: string;
  algorithm: string;
  sectorSize: number;
  population: number;
}

export interface Figures {
  ticks: number;
  alive: number;
  struck: number;
  tables: { title: string; rows: [string, string][] }[];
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

  menu(): Menu {
    return this.ask({ kind: "menu" });
  }

  start(settings: Settings): void {
    this.ask({ kind: "start", ...settings });
  }

  tick(): void {
    this.play({ kind: "tick" });
  }

  shoot(from: Point, to: Point): void {
    this.play({ kind: "shoot", from, to });
  }

  bomb(at: Point): void {
    this.play({ kind: "bomb", at });
  }

  figures(): Figures {
    return this.play({ kind: "figures" });
  }

  /** The picture is good until the next call. */
  draw(overlay: string): ImageData {
    type Picture = Record<"width" | "height" | "address", number>;
    const { width, height, address } = this.play<Picture>({ kind: "draw", overlay });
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
