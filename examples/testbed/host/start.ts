// Serves the page until it is interrupted, on the port that is its argument.

import { serve } from "./server.js";

const port: string = process.argv[2] ?? "8000";
try {
  if (!/^\d+$/.test(port)) throw new Error("it is not a number");
  console.log(`The testbed is at ${(await serve(Number(port))).url} (Ctrl-C stops it)`);
} catch (error) {
  const cause = error instanceof Error ? error.message : error;
  console.error(`error: cannot serve on port ${port}: ${cause}. Give another: run 8001`);
  process.exit(1);
}
