// The buttons over the scene: its tools, its commands, and a Shift for those who have no keys.

import { element, say, tag } from "./dom.js";
import type { Command, Tool } from "./library.js";

export const PAN: Tool = {
  name: "Pan",
  key: null,
  hint: "Drag to move the view.",
  touchHint: "Drag to move the view, and pinch to zoom.",
};

const touchScreen = matchMedia("(pointer: coarse)");

function button(name: string, title: string, press: () => void): HTMLElement {
  const made = tag("button", name);
  made.title = title;
  made.addEventListener("click", press);
  return made;
}

export class Toolbar {
  tool: Tool = PAN;
  hasShift = false;
  private tools: Tool[] = [];
  private commands: Command[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly obey: (command: string) => void,
  ) {
    element("shift", HTMLElement).addEventListener("click", () => this.setShift(!this.hasShift));
    touchScreen.addEventListener("change", () => this.choose(this.tool));
  }

  has(name: string): boolean {
    return this.tools.some((tool) => tool.name === name);
  }

  /** The chosen tool stays if these are the tools that it had. */
  offerTools(tools: Tool[]): void {
    const offered = [...tools, PAN];
    if (JSON.stringify(offered) === JSON.stringify(this.tools)) return;
    this.tools = offered;
    const buttons = offered.map((tool, place) =>
      button(tool.name, `Key ${place + 1}${tool.key ? ` or ${tool.key.toUpperCase()}` : ""}`, () => this.choose(tool)),
    );
    element("tools", HTMLElement).replaceChildren(...buttons);
    this.choose(offered[0] ?? PAN);
    this.setShift(false);
  }

  offerCommands(commands: Command[]): void {
    const [group, names] = [element("commands", HTMLElement), (all: Command[]): string => String(all.map(({ name }) => name))];
    // A button that is replaced loses the focus, and any click that is under way.
    if (names(commands) !== names(this.commands)) {
      const make = ({ name, key, hint }: Command): HTMLElement =>
        button(name, `${hint} (key ${key.toUpperCase()})`, () => this.obey(name));
      group.replaceChildren(...commands.map(make));
    }
    this.commands = commands;
    [...group.children].forEach((made, place) => (made.ariaPressed = commands[place]?.isOn?.toString() ?? null));
    element("shift", HTMLElement).hidden = commands.length === 0;
  }

  /** Returns whether the key is one of its own. */
  type(key: string): boolean {
    const isKey = (own: string | null): boolean => own === key.toLowerCase();
    const tool = this.tools.find((one, place) => isKey(one.key) || isKey(String(place + 1)));
    const command = this.commands.find((one) => isKey(one.key));
    if (tool) this.choose(tool);
    if (command) this.obey(command.name);
    return Boolean(tool ?? command);
  }

  private choose(tool: Tool): void {
    this.tool = tool;
    for (const made of element("tools", HTMLElement).children) made.ariaPressed = String(made.textContent === tool.name);
    this.canvas.style.cursor = tool === PAN ? "grab" : "crosshair";
    say("hint", touchScreen.matches ? tool.touchHint : tool.hint);
  }

  private setShift(hasShift: boolean): void {
    this.hasShift = hasShift;
    element("shift", HTMLElement).ariaPressed = String(hasShift);
  }
}
