/** Coding a list of remarks that have no moment, such as open answers. */

import { element } from "../page/dom.ts";
import { Work } from "./coding/work.ts";

function open(work: Work): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-remark]")];
  const items = new Map(rows.map((item) => [item.dataset.remark ?? "", item]));
  for (const [remark, item] of items) {
    const button = element<HTMLButtonElement>(".give", item);
    const words = element(".words", item).textContent ?? "";
    button.disabled = false;
    button.addEventListener("click", () => work.code({ remark }, words));
  }
  work.changed = () => work.drawChips(items);
  work.changed();
  const buttonOf = (item?: Element | null) => item?.querySelector<HTMLElement>(".give");
  buttonOf(document.querySelector(":target") ?? rows[0])?.focus();

  document.addEventListener("keydown", (event) => {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
    const item = target.closest("[data-remark]");
    const command = {
      arrowdown: () => buttonOf(item ? item.nextElementSibling : rows[0])?.focus(),
      arrowup: () => buttonOf(item?.previousElementSibling)?.focus(),
      c: () => buttonOf(item)?.click(),
      d: () => element("#done").click(),
    }[event.key.toLowerCase()];
    if (command) event.preventDefault();
    command?.();
  });
}

const work = await Work.load();
if (work) open(work);
