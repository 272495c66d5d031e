/** The form that makes a rating round. */

import { element, fromTemplate } from "../page/dom.ts";
import { pageHeaders, send, UNREACHABLE } from "../page/post.ts";
import { type Fields, fieldsOf, parts } from "./rounds/fields.ts";

interface Criterion {
  name: string;
  question: string;
  options: string[];
}
interface Preset {
  scheme: { criteria: Criterion[]; min_raters: number; max_raters: number };
  guidelines: string;
}

const form = element<HTMLFormElement>("#new-round");
const presets: Record<string, Record<string, Preset>> = JSON.parse(form.dataset.presets ?? "");
const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement | null;
const chosen = (name: string) => field(name)?.value ?? "";
const part = (row: Element, name: string) => element<HTMLInputElement>(`[data-part=${name}]`, row);
const origin = () => chosen("_from") || "file";

/** What was typed for one task is still there after a look at another. */
const edited = new Map<string, Preset>();
let current = "";

function addCriterion({ name, question, options }: Criterion): HTMLElement {
  const row = fromTemplate("criterion");
  part(row, "name").value = name;
  part(row, "question").value = question;
  part(row, "options").value = options.join("; ");
  element("[data-removes]", row).addEventListener("click", () => {
    row.remove();
    element("#add-criterion").focus();
  });
  return element("#criteria").appendChild(row);
}

const criteria = (): Criterion[] =>
  [...element("#criteria").children].map((row) => ({
    name: part(row, "name").value.trim(),
    question: part(row, "question").value.trim(),
    options: part(row, "options").disabled ? [] : parts(part(row, "options").value, ";"),
  }));

function followTask(): void {
  const [kind, task] = [chosen("_kind"), chosen("task")];
  const preset = edited.get(`${kind} ${task}`) ?? presets[kind]?.[task];
  if (!preset || current === `${kind} ${task}`) return;
  const [min_raters, max_raters] = [+chosen("scheme.min_raters"), +chosen("scheme.max_raters")];
  const scheme = { criteria: criteria(), min_raters, max_raters };
  edited.set(current, { scheme, guidelines: chosen("guidelines") });
  current = `${kind} ${task}`;
  element("#criteria").replaceChildren();
  preset.scheme.criteria.forEach(addCriterion);
  const values = {
    guidelines: preset.guidelines,
    "scheme.min_raters": preset.scheme.min_raters,
    "scheme.max_raters": preset.scheme.max_raters,
  };
  for (const [name, value] of Object.entries(values)) {
    (field(name) as HTMLInputElement).value = String(value);
  }
}

/** What does not apply is hidden, and neither checked nor sent. */
function showWhatApplies(): void {
  const wanted = chosen("task") === "pairwise" ? chosen("purpose") : "ranking";
  const pieces = form.querySelectorAll<HTMLElement>("[data-tasks], [data-from], [data-purpose]");
  for (const piece of pieces) {
    const { tasks, from, whole, purpose } = piece.dataset;
    piece.hidden =
      (purpose !== undefined && purpose !== wanted) ||
      (tasks !== undefined && !tasks.split(" ").includes(chosen("task"))) ||
      (from !== undefined && from !== origin()) ||
      (whole !== undefined && chosen("outputs.unit") === "segment");
  }
  for (const control of form.querySelectorAll<HTMLInputElement>("input, select, textarea")) {
    control.disabled = control.closest("[hidden]") !== null;
  }
  // They cannot be added later, and without them no model can be asked what it relied on.
  for (const language of form.querySelectorAll<HTMLInputElement>("[name$=_lang]")) {
    language.required = chosen("_kind") === "translation" || chosen("task") === "importance";
  }
}

function order(): Fields {
  const fields = fieldsOf(form);
  Object.assign(fields.scheme as Fields, { criteria: criteria() });
  if (chosen("task") === "importance") fields.focus_words = parts(chosen("_focus"), ",");
  const lists = [...form.querySelectorAll<HTMLTextAreaElement>("[data-facts-of]:enabled")];
  const facts = lists.map((list) => [list.dataset.factsOf, parts(list.value, "\n")]);
  if (fields.outputs) Object.assign(fields.outputs, { facts: Object.fromEntries(facts) });
  return fields;
}

function request(fields: Fields): Promise<Response> {
  const file = field("_file")?.files?.[0];
  if (origin() !== "file" || !file) return send(form.action, fields);
  const body = new FormData();
  body.set("file", file);
  body.set("round", JSON.stringify(fields));
  const headers = { ...pageHeaders(), Accept: "application/json" };
  return fetch(form.action, { method: "POST", headers, body });
}

async function make(): Promise<string> {
  const fields = order();
  const outputs = fields.outputs as Fields | undefined;
  if (outputs && !(outputs.tasks && outputs.conditions)) return "Tick a task and a condition.";
  const response = await request(fields).catch(() => null);
  const answer = await response?.json().catch(() => undefined);
  if (!response?.ok) return answer?.detail ?? UNREACHABLE;
  location.assign(answer.page);
  return "";
}

form.addEventListener("change", ({ target }) => {
  const unit = field("outputs.unit");
  if (unit && (target as HTMLInputElement).name === "task" && chosen("task") === "facts") {
    unit.value = "text";
  }
  followTask();
  showWhatApplies();
});
element("#add-criterion").addEventListener("click", () => {
  const options = chosen("task") === "scales" ? (criteria().at(-1)?.options ?? []) : [];
  const row = addCriterion({ name: "", question: "", options });
  showWhatApplies();
  part(row, "name").focus();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const problem = await make();
  element(".problem", form).textContent = problem;
  if (problem) form.ariaBusy = null;
});
window.addEventListener("pageshow", () => {
  form.ariaBusy = null;
  followTask();
  showWhatApplies();
});
