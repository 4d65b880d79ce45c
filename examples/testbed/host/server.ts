// Serves the page, and nothing else, to this machine alone.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

const SCRIPT = "text/javascript";
const MODULES: string[] = ["address", "camera", "controls", "dom", "input", "library", "main", "readouts", "toolbar"];

/** By address, a file in the testbed's folder and its type. */
const FILES = new Map<string, [string, string]>([
  ["/", ["page/index.html", "text/html; charset=utf-8"]],
  ["/style.css", ["page/style.css", "text/css"]],
  ...MODULES.map((name): [string, [string, string]] => [`/${name}.js`, [`dist/page/${name}.js`, SCRIPT]]),
  ["/testbed.wasm", ["dist/testbed.wasm", "application/wasm"]],
]);

/** A browser gives a fine clock only to a page that is isolated. */
const ISOLATED: Record<string, string> = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Port 0 takes any that is free. */
export async function serve(port: number): Promise<{ server: Server; url: string }> {
  const server = createServer(async (request, response) => {
    const [file, type] = FILES.get(request.url?.split("?")[0] ?? "") ?? [];
    const body = file && (await readFile(new URL(`../../${file}`, import.meta.url)).catch(() => ""));
    if (!body) return void response.writeHead(404).end("not found");
    response.writeHead(200, { ...ISOLATED, "Content-Type": type, "Cache-Control": "no-store" }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
