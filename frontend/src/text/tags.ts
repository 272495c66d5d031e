/** Inline tags: one private-use character each. The server's `tags.py` hands them out. */

export interface Tag {
  character: string;
  kind: "open" | "close" | "lone" | "placeholder";
  number: number;
  markup: string;
}

export type Tags = ReadonlyMap<string, Tag>;

export const TAG = /[\ue000-\uf8ff]/g;

const SHOWN_MARKUP = { open: 10, close: 10, lone: 10, placeholder: 24 };

/** Short markup speaks for itself. Otherwise a tag, and its partner too, goes by its number. */
export function tagLabel({ character, kind, number, markup }: Tag, tags: Tags): string {
  const step = { open: 1, close: -1, lone: 0, placeholder: 0 }[kind];
  const partner = tags.get(String.fromCharCode(character.charCodeAt(0) + step))?.markup ?? markup;
  if ([markup, partner].every((each) => each.trim() && each.length <= SHOWN_MARKUP[kind]))
    return markup;
  return kind === "close" ? `/${number}` : String(number);
}

/** A pair of tags takes up no room. */
export function withoutPairs(text: string): string {
  return text.replace(TAG, (character) => (character.charCodeAt(0) % 4 < 2 ? "" : character));
}

export function withoutTags(text: string, tags: Tags): string {
  return text.replace(TAG, (character) => (tags.has(character) ? "" : character));
}

/** The source's first tag that the target lacks. A placeholder may be needed several times. */
export function nextTag(source: string, target: string): string | undefined {
  const present: string[] = target.match(TAG) ?? [];
  return source.match(TAG)?.find((tag) => {
    const place = present.indexOf(tag);
    if (place >= 0) present.splice(place, 1);
    return place < 0;
  });
}
