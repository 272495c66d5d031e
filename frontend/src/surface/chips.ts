/** Draws each tag in the editor as one chip. */
import { type EditorState, Facet } from "@codemirror/state";
import { Decoration, Direction, EditorView, WidgetType } from "@codemirror/view";
import { chip } from "../page/rich-text.ts";
import { TAG, type Tags } from "../text/tags.ts";

export const tagTable = Facet.define<Tags, Tags>({ combine: ([tags]) => tags ?? new Map() });

class ChipWidget extends WidgetType {
  readonly character: string;
  readonly tags: Tags;

  constructor(character: string, tags: Tags) {
    super();
    this.character = character;
    this.tags = tags;
  }

  override eq(other: ChipWidget): boolean {
    return other.character === this.character && other.tags === this.tags;
  }

  toDOM(): HTMLElement {
    return chip(this.character, this.tags);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export function chips(tags: Tags) {
  if (!tags.size) return [];
  const overTags = (decorate: (character: string) => Decoration) => (state: EditorState) =>
    Decoration.set(
      [...state.doc.toString().matchAll(TAG)].map(({ 0: character, index }) =>
        decorate(character).range(index, index + 1),
      ),
    );
  return [
    tagTable.of(tags),
    EditorView.decorations.compute(
      ["doc"],
      overTags((character) => Decoration.replace({ widget: new ChipWidget(character, tags) })),
    ),
    // Private-use characters count as left-to-right letters, but the page lays out a neutral chip.
    EditorView.bidiIsolatedRanges.compute(
      ["doc"],
      overTags(() => Decoration.mark({ bidiIsolate: Direction.LTR })),
    ),
  ];
}
