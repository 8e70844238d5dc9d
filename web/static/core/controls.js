// Buttons, fields, notices and tables. A button's label is its key, so that one never turns into another under a finger.

import { h } from "./dom.js";
import { icon } from "./icons.js";

export function button(label, onclick, { look, symbol, ...props } = {}) {
  return h(
    "button",
    { key: label, type: "button", class: look, onclick, ...props },
    symbol && icon(symbol),
    label,
  );
}

export function iconButton(label, symbol, onclick, props = {}) {
  const named = { key: symbol, type: "button", "aria-label": label, title: label, onclick };
  return h("button.round", { ...named, ...props }, icon(symbol));
}

export function link(label, href, symbol, props = {}) {
  return h("a.button", { key: href, href, ...props }, icon(symbol), label);
}

/** Opens the file picker, or with `capture` the phone's camera. `take(file)` resolves when it is done. */
export function fileButton(label, symbol, take, props) {
  async function onchange({ target: field }) {
    if (field.files.length) await take(field.files[0]);
    field.value = ""; // Or the same file could not be chosen again.
  }
  const field = h("input.spoken", { type: "file", onchange, ...props });
  return h("label.button", { key: props.accept }, icon(symbol), label, field);
}

export function row(...buttons) {
  return buttons.flat(Infinity).some(Boolean) && h("div.row", buttons);
}

/** A sentence on a tinted card, with the buttons that answer it. */
export function notice(sentence, buttons = [], { look, ...props } = {}) {
  return h("div.notice", { class: look, ...props }, h("p", sentence), row(buttons));
}

/** Each of `rows` is a list of cells, of which the first names the row. */
export function table(titles, rows, props = {}) {
  const heading = (title) => h("th", { scope: "col" }, title);
  const cell = (content, column) => h("td", { "data-title": titles[column + 1] }, content);
  const line = ([name, ...cells]) => h("tr", h("th", { scope: "row" }, name), cells.map(cell));
  return h("table", props, h("thead", h("tr", titles.map(heading))), h("tbody", rows.map(line)));
}

/** A few `[value, label]` side by side. */
export function choice(label, options, chosen, choose) {
  const pick = ([value, text]) => button(text, () => choose(value), { "aria-pressed": value === chosen });
  return h(
    "div.field.wide",
    { key: label },
    h("span", label),
    h("div.segments", { role: "group", "aria-label": label }, options.map(pick)),
  );
}

export function toggle(label, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return h(
    "label.field",
    { key: label },
    h("span", label),
    h("input.switch", { type: "checkbox", role: "switch", checked, onchange }),
  );
}

/** Numbers to choose from. One that was set elsewhere joins them. */
export function numberSelect(label, numbers, chosen, describe, change) {
  const all = [...new Set([...numbers, chosen])].sort((one, other) => one - other);
  const onchange = (event) => change(Number(event.target.value));
  return h(
    "label.field",
    { key: label },
    h("span", label),
    h(
      "select",
      { value: String(chosen), onchange },
      all.map((number) => h("option", { key: number, value: String(number) }, describe(number))),
    ),
  );
}

/** One field and its button. `submit` gets the text and the field. */
export function textForm(label, action, submit, props = {}) {
  const onsubmit = (event) => {
    event.preventDefault();
    const field = event.target.elements.text;
    submit(field.value, field);
  };
  return h(
    "form.text-form",
    { key: label, onsubmit },
    h("label", h("span", label), h("input", { name: "text", required: true, autocomplete: "off", ...props })),
    h("button.primary", action),
  );
}

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

export const NAME_FIELD = { maxlength: 24, autocapitalize: "words", spellcheck: "false", enterkeyhint: "go" };
export const PIN_FIELD = { type: "password", inputmode: "numeric", maxlength: 12 };

/** A long name is cut short, rather than the sentence round it. `sentence` gets a stand-in for the name. */
export function withName(name, sentence) {
  const [before, after] = sentence("\0").split("\0");
  return [before, h("span.name", name), after];
}

export function nameButton({ id, name }, onclick, props = {}) {
  return h("button", { key: id, type: "button", onclick, ...props }, h("span.name", name));
}
