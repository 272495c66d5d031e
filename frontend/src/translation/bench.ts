/** What a translator's tools share, and the one way in which their offers enter the text. */
import type { Surface } from "../surface/surface.ts";
import type { Lookups } from "../sync/lookups.ts";
import type { Draft, Offered } from "../sync/protocol.ts";
import type { Hit } from "../text/search.ts";
import { type Origin, pieceOf } from "../text/segment.ts";
import { wouldRunOn } from "../text/words.ts";
import type { WordMenu } from "./word-menu.ts";

export interface Bench {
  surface(): Surface;
  emit(event: Draft): unknown;
  lookups: Lookups;
  menu: WordMenu;
}

export function noteShown(bench: Bench, { suggestion, text, alternatives }: Offered): void {
  bench.emit({ type: "shown", suggestion, text, alternatives });
}

/** Without a range it goes in at the caret, apart from any word that stands there. */
export function take(
  bench: Bench,
  offer: Offered,
  text: string,
  origin: Origin,
  range?: Hit,
): void {
  const surface = bench.surface();
  const { from, to } = range ?? surface.view.state.selection.main;
  const whole = surface.segment.text;
  const lead = !range && wouldRunOn(whole.slice(0, from), text) ? " " : "";
  const trail = !range && wouldRunOn(text, whole.slice(to)) ? " " : "";
  const piece = pieceOf(lead + text + trail, origin);
  const { suggestion, proof } = offer;
  surface.view.focus();
  surface.insert(
    piece.text,
    { cause: "accept", suggestion, proof, origins: piece.origins },
    { from, to },
  );
}
