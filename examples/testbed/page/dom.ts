// Finding and making elements. Text is only ever set as text.

export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export function say(id: string, text: string | number): void {
  const target = element(id, HTMLElement);
  // A screen reader would read out the same text again.
  if (target.textContent !== String(text)) target.textContent = String(text);
}

export function tag(name: string, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}
