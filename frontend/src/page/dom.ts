export function element<T extends HTMLElement = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page lacks ${selector}`);
  return found;
}

export function fromTemplate(id: string): HTMLElement {
  const { content } = element<HTMLTemplateElement>(`#${id}`);
  return content.firstElementChild?.cloneNode(true) as HTMLElement;
}

/** Says something through the screen reader. */
export function announce(text: string): void {
  element("#announcer").replaceChildren(text);
}
