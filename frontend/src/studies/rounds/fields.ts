/** A form's fields as the JSON that the API takes. */

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
export type Fields = Record<string, unknown>;

export const parts = (text: string, between: string): string[] =>
  text
    .split(between)
    .map((part) => part.trim())
    .filter(Boolean);

function valueIn(control: Control): unknown {
  const isListed = control.name.endsWith("[]");
  if (control instanceof HTMLInputElement) {
    if (control.type === "checkbox" && !isListed) return control.checked;
    if (["checkbox", "radio"].includes(control.type) && !control.checked) return undefined;
    if (control.type === "number" && control.value) {
      return control.valueAsNumber / ("percent" in control.dataset ? 100 : 1);
    }
  }
  return control.value.trim() || ("evenBlank" in control.dataset ? "" : undefined);
}

/** `a.b` nests, `a[]` gathers a list, and `_a` is the page's own business. */
export function fieldsOf(form: HTMLFormElement): Fields {
  const fields: Fields = {};
  for (const control of form.querySelectorAll<Control>("[name]:enabled:not([name^=_])")) {
    const value = valueIn(control);
    if (value === undefined) continue;
    const path = control.name.replace("[]", "").split(".");
    const key = path.pop() ?? "";
    let within = fields;
    for (const step of path) {
      within[step] ??= {};
      within = within[step] as Fields;
    }
    const earlier = (within[key] ?? []) as unknown[];
    within[key] = control.name.endsWith("[]") ? [...earlier, value] : value;
  }
  return fields;
}
