/** Text for the page, with its tags as chips and some stretches marked. */
import { TAG, type Tags, tagLabel } from "../text/tags.ts";

export interface Mark {
  from: number;
  to: number;
  data: Record<string, string>;
}

const SPOKEN = {
  open: "start of tag",
  close: "end of tag",
  lone: "tag",
  placeholder: "placeholder",
};

/** The style sheet draws its label, so that selecting or copying never picks that up. */
export function chip(character: string, tags: Tags): HTMLElement {
  const tag = tags.get(character);
  const span = document.createElement("span");
  span.className = "chip";
  span.role = "img";
  span.dataset.kind = tag?.kind ?? "unknown";
  span.dataset.label = tag ? tagLabel(tag, tags) : "·";
  span.title = tag?.markup ?? "A tag from elsewhere";
  span.ariaLabel = tag ? `${SPOKEN[tag.kind]} ${span.dataset.label}` : "tag";
  return span;
}

export function richText(text: string, tags: Tags, marks: Mark[] = []): (Node | string)[] {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ from, to }) => [from, to])])];
  cuts.sort((a, b) => a - b);
  const places = new Map(cuts.map((cut, place) => [cut, place]));
  const data: Record<string, string>[] = [];
  for (const mark of marks) {
    for (let place = places.get(mark.from) ?? 0; (cuts[place] ?? Infinity) < mark.to; place++) {
      data[place] = { ...data[place], ...mark.data };
    }
  }
  return cuts.slice(1).flatMap((to, place) => {
    const nodes = withChips(text.slice(cuts[place], to), tags);
    if (!data[place]) return nodes;
    const span = document.createElement("span");
    Object.assign(span.dataset, data[place]);
    span.append(...nodes);
    return span;
  });
}

function withChips(text: string, tags: Tags): (Node | string)[] {
  const found = text.match(TAG) ?? [];
  return text.split(TAG).flatMap((stretch, place) => {
    const tag = found[place];
    return tag ? [stretch, chip(tag, tags)] : stretch;
  });
}
