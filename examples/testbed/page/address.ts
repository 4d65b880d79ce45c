// Keeps the settings in the address, so that a reload or a link restores them.

import type { Change, Running } from "./library.js";

export function readAddress(): Change[] {
  return [...new URLSearchParams(location.search)];
}

export function writeAddress({ controls, isPaused }: Running): void {
  const query = new URLSearchParams(controls.map(({ name, value }): Change => [name, value]));
  if (isPaused) query.set("paused", "yes");
  // Browsers limit how often a page may do this.
  if (location.search !== `?${query}`) history.replaceState(null, "", `?${query}`);
}
