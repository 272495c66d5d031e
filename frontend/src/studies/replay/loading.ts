import { element } from "../../page/dom.ts";
import type { Reel } from "./log.ts";

const UNREACHABLE = "The server did not answer. Reload the page to try again.";

/** Null if it cannot be had, and then the page says why. */
export async function loadReel(root: HTMLElement): Promise<Reel | null> {
  const options = { headers: { Accept: "application/json" } };
  const response = await fetch(root.dataset.log ?? "", options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) {
    element("#loading").hidden = true;
    element("#theatre").hidden = false;
    return answer;
  }
  element("#loading").textContent = answer?.detail ?? UNREACHABLE;
  return null;
}
