// Sentences in this screen's language. Pass literals: the catalogues are collected from these calls.

// biome-ignore lint/correctness/noUnresolvedImports: web/routes/pages.py serves it
import messages from "/messages.js";

export const language = document.documentElement.lang;
export const LANGUAGES = [
  ["en", "English"],
  ["fr", "Français"],
  ["de", "Deutsch"],
];

const plurals = new Intl.PluralRules(language);

function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function say(template, values = {}) {
  return fill(messages[template] ?? template, values);
}

export function sayCount(singular, plural, count, values = {}) {
  const forms = messages[singular] ?? [singular, plural];
  return fill(forms[plurals.select(count) === "one" ? 0 : 1], { ...values, count });
}

export function listed(names) {
  return Intl.ListFormat ? new Intl.ListFormat(language).format(names) : names.join(", ");
}
