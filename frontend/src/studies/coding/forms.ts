/** Forms and buttons that send JSON to the route in their `data-sends`, and then renew the page. */

import { announce } from "../../page/dom.ts";
import { ask, UNREACHABLE } from "../../page/post.ts";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function bodyOf(sender: HTMLElement): Record<string, unknown> {
  const body: Record<string, unknown> = {};
  for (const field of sender.querySelectorAll<Field>("[name]")) {
    const { name, type, value } = field;
    if (type === "checkbox") body[name] = new FormData(field.form ?? undefined).getAll(name);
    else if (type === "number") body[name] = value ? Number(value) : null;
    else body[name] = type === "select-one" ? value || null : value;
  }
  return body;
}

/** The focus goes to the first of these ids that is still on the page, or else stays where it is. */
export async function refresh(...wanted: (string | undefined)[]): Promise<void> {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return announce(UNREACHABLE, true);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement?.id;
  for (const old of document.querySelectorAll("[data-fresh]"))
    old.replaceWith(fresh.getElementById(old.id) ?? old);
  const found = [...wanted, focused, "add"].map((id) => document.getElementById(id ?? ""));
  if (document.activeElement === document.body) found.find(Boolean)?.focus();
}

async function send(sender: HTMLElement): Promise<void> {
  const { sends = "", says = "", asks, id } = sender.dataset;
  if (sender.ariaBusy || (asks && !confirm(asks))) return;
  const [method, route = ""] = sends.split(" ");
  const [body, entry] = [bodyOf(sender), sender.closest("li")];
  sender.ariaBusy = "true";
  const url = route.replace("/codes/ID", `/codes/${id}`);
  const { answer, problem } = await ask<{ id?: string }>(url, body, method);
  const alert = sender.querySelector("[role=alert]");
  if (alert) alert.textContent = problem;
  if (!problem) {
    const near = [entry, entry?.nextElementSibling, entry?.previousElementSibling];
    const codes = [answer?.id, body.into, id, ...near.map((li) => li?.getAttribute("data-id"))];
    await refresh(...codes.map((code) => `code-${code}`), sender.querySelector("button")?.id);
  }
  sender.ariaBusy = null;
  if (!(problem && alert)) announce(problem || says, true);
}

export function bindForms(afterwards: () => void): void {
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    void send(event.target as HTMLElement).then(afterwards);
  });
  document.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("button[data-sends]");
    if (button) void send(button).then(afterwards);
  });
}
