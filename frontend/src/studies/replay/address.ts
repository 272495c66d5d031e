/** The page's address names the moment: `#t=SECONDS`, `#event=ID`, or both; or `#at=MS` since 1970. */

import type { Player } from "./player.ts";

/** Safari throws if the history is changed more than about three times a second. */
const SETTLE_MS = 400;

export function addressOf({ time, event, story }: Player): string {
  const seconds = Number(((time - story.began) / 1000).toFixed(3));
  return new URL(`#t=${seconds}${event ? `&event=${event.id}` : ""}`, location.href).href;
}

export function keepAddress(player: Player): void {
  function read(): void {
    const named = new URLSearchParams(location.hash.slice(1));
    const [seconds, id, at] = ["t", "event", "at"].map((name) => {
      const value = Number.parseFloat(named.get(name) ?? "");
      return Number.isFinite(value) ? value : undefined;
    });
    const time = seconds === undefined ? at : player.story.began + 1000 * seconds;
    if (id !== undefined) player.seekEvent(id, time);
    else if (time !== undefined) player.seek(time);
  }

  read();
  let timer: ReturnType<typeof setTimeout> | undefined;
  window.addEventListener("hashchange", read);
  player.listeners.push(() => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", addressOf(player)), SETTLE_MS);
  });
}
