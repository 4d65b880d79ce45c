// The controls and the figures beside the picture.

import type { Dial, Entry, Figures, Menu, Settings } from "./library.js";

export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export function say(id: string, text: string | number): void {
  element(id, HTMLElement).textContent = String(text);
}

export const scene = element("scene", HTMLSelectElement);
export const overlay = element("overlay", HTMLSelectElement);
export const algorithm = element("algorithm", HTMLSelectElement);
export const sectorSize = element("sector-size", HTMLInputElement);
export const population = element("population", HTMLInputElement);

const WITH_CELLS: readonly string[] = ["uniform-grid", "spatial-hash"];

export function offer(select: HTMLSelectElement, names: string[]): void {
  select.replaceChildren(...names.map((name) => new Option(name)));
}

export function chosenEntry(menu: Menu): Entry {
  const entry = menu.scenes[scene.selectedIndex];
  if (!entry) throw new Error("no scene is chosen");
  return entry;
}

/** Gives the controls a scene's own choices and usual values. */
export function reset(entry: Entry): void {
  const set = (input: HTMLInputElement, { least, usual, most }: Dial): void => {
    Object.assign(input, { min: least, max: most, value: usual });
  };
  offer(overlay, entry.overlays);
  set(sectorSize, entry.sectorSize);
  set(population, entry.population);
  say("about", entry.about);
}

/** Reads the controls, and greys out those that would change nothing. */
export function settings(entry: Entry): Settings {
  algorithm.disabled = !entry.hasAlgorithm;
  sectorSize.disabled = entry.sizesCellsOnly && !WITH_CELLS.includes(algorithm.value);
  if (sectorSize.disabled) sectorSize.valueAsNumber = entry.sectorSize.usual;
  if (Number.isNaN(sectorSize.valueAsNumber)) throw new Error("the sector size must be a number");
  if (!Number.isInteger(population.valueAsNumber)) {
    throw new Error("the population must be a whole number");
  }
  return {
    scene: entry.name,
    algorithm: algorithm.value,
    sectorSize: sectorSize.valueAsNumber,
    population: population.valueAsNumber,
  };
}

export function show({ ticks, alive, struck, tables }: Figures): void {
  const tag = (name: string, ...children: (string | Node)[]): HTMLElement => {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  };
  say("ticks", ticks);
  say("alive", alive);
  say("struck", struck);
  const lists = tables.flatMap(({ title, rows }) => [
    tag("h2", title),
    tag("dl", ...rows.flatMap(([name, value]) => [tag("dt", name), tag("dd", value)])),
  ]);
  element("tables", HTMLElement).replaceChildren(...lists);
}
