import type { ClientEvent } from "./protocol.ts";

/** The stretches of text that some events wrote, with their corrections applied. */
export function salvage(events: ClientEvent[]): string[] {
  const stretches: { segment: number; start: number; characters: string[] }[] = [];
  for (const event of events) {
    if (event.type !== "edit" && event.type !== "accept") continue;
    const inserted = [...event.text];
    let placed = false;
    for (const stretch of stretches.filter(({ segment }) => segment === event.segment)) {
      const { start, characters } = stretch;
      if (event.start > start + characters.length) continue;
      const joins: boolean = !placed && event.end >= start;
      const kept = characters.slice(0, Math.max(0, event.start - start));
      const rest = characters.slice(Math.max(0, event.end - start));
      stretch.characters = kept.concat(joins ? inserted : [], rest);
      if (joins) stretch.start = Math.min(start, event.start);
      else if (start >= event.start) {
        stretch.start = Math.max(start, event.end) - event.end + event.start + inserted.length;
      }
      placed ||= joins;
    }
    if (!placed)
      stretches.push({ segment: event.segment, start: event.start, characters: inserted });
    stretches.sort((a, b) => a.segment - b.segment || a.start - b.start);
  }
  return stretches.map(({ characters }) => characters.join("")).filter((text) => text.trim());
}

type Text = { id: number; text: string };

/** Of each segment that differs, the lines from the first that differs to the last. */
export function missingFrom(theirs: Text[], ours: Text[]): string[] {
  const kept = new Map(theirs.map(({ id, text }) => [id, text]));
  return ours
    .map(({ id, text }) => {
      const [lines, old] = [text.split("\n"), (kept.get(id) ?? "").split("\n")];
      const most = Math.min(lines.length, old.length);
      let [head, tail] = [0, 0];
      while (head < most && lines[head] === old[head]) head++;
      while (head + tail < most && lines.at(-1 - tail) === old.at(-1 - tail)) tail++;
      return lines.slice(head, lines.length - tail).join("\n");
    })
    .filter((text) => text.trim());
}
