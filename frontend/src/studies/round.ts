/** The forms on a rating round's pages. */

import { announce, element } from "../page/dom.ts";
import { ask, post } from "../page/post.ts";
import { fieldsOf } from "./rounds/fields.ts";

async function tryOut(aim: string, item: number | null): Promise<void> {
  const path = element("main").dataset.trials ?? "";
  const { answer, problem } = await ask<{ go: string }>(path, { aim, item });
  if (answer) location.assign(answer.go);
  else announce(problem, true);
}

document.addEventListener("click", ({ target }) => {
  const { excludes, tries, item } = (target as Element).closest("button")?.dataset ?? {};
  if (excludes) element("#exclude form").dataset.sends = `PATCH ${excludes}`;
  if (tries) void tryOut(tries, item ? Number(item) : null);
});

document.addEventListener("submit", async (event) => {
  const form = event.target as HTMLFormElement;
  const [method, path] = form.dataset.sends?.split(" ") ?? [];
  if (!path) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const problem = await post(path, fieldsOf(form), method);
  if (!problem) return location.assign(form.dataset.then ?? location.pathname);
  form.ariaBusy = null;
  const place = form.querySelector(".problem");
  if (place) place.textContent = problem;
  else announce(problem, true);
});
