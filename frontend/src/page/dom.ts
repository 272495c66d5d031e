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

/** Says something through the screen reader, and if need be for a moment on the page. */
export function announce(text: string, visibly = false): void {
  const line = document.createElement("p");
  line.className = visibly ? "remark" : "visually-hidden";
  line.textContent = text;
  element("#announcer").replaceChildren(line);
}
