// The settings' controls. They are filled in only from what is running.

import { element, say } from "./dom.js";
import type { Change, List, NumberBox, Running } from "./library.js";

/** Each has a setting's name as its id. */
const fields = document.querySelectorAll<HTMLInputElement | HTMLSelectElement>("#settings :is(input, select)");

/** A control then hands the focus to the scene, so that the next key does not change it again. */
export function onChange(listener: (change: Change) => void): void {
  for (const field of fields) {
    field.addEventListener("change", () => {
      listener([field.id, field.value]);
      if (document.activeElement === field) element("view", HTMLElement).focus();
    });
  }
}

export function showControls({ controls, isPaused }: Running): void {
  for (const field of fields) {
    const control = controls.find(({ name }) => name === field.id);
    field.closest("label")?.toggleAttribute("hidden", !control);
    if (control) "choices" in control ? showList(control) : showNumberBox(control);
  }
  say("pause", isPaused ? "Play" : "Pause");
}

function showList({ name, value, choices }: List): void {
  const select = element(name, HTMLSelectElement);
  if (String([...select.options].map((option) => option.value)) !== String(choices)) {
    select.replaceChildren(...choices.map((choice) => new Option(choice)));
  }
  select.value = value;
}

function showNumberBox({ name, value, range, hint, isIdle }: NumberBox): void {
  const limits = { min: range.least, max: range.most, step: range.isWhole ? "1" : "any" };
  Object.assign(element(name, HTMLInputElement), limits, { value, disabled: isIdle });
  say(`${name}-range`, hint);
}
