// The legend and the figures.

import { element, say, tag } from "./dom.js";
import type { Figures, Key } from "./library.js";

export function showLegend(legend: Key[]): void {
  const item = ({ shape, colour, text }: Key): HTMLElement => {
    const swatch = tag("i");
    swatch.className = shape;
    swatch.style.color = colour;
    return tag("li", swatch, text);
  };
  element("legend", HTMLElement).replaceChildren(...legend.map(item));
}

/** `times` are those of the latest ticks, in milliseconds. */
export function showFigures({ ticks, outcome, tables }: Figures, times: number[]): void {
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  say("time", times.length > 0 ? `${mean.toFixed(3)} ms` : "not timed yet");
  say("ticks", ticks);
  say("outcome", outcome ?? "");
  const lists = tables.flatMap(({ title, rows }) => [
    tag("h2", title),
    tag("dl", ...rows.flatMap(([name, value]) => [tag("dt", name), tag("dd", value)])),
  ]);
  element("tables", HTMLElement).replaceChildren(...lists);
}
