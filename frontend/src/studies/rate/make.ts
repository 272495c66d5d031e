/** Elements whose strings stay text. */

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const keycap = (key: string): HTMLElement => make("kbd", { ariaHidden: "true" }, key);

export function button(key: string, name: string, onclick: () => void): HTMLButtonElement {
  return make("button", { type: "button", onclick }, keycap(key), make("bdi", {}, name));
}
