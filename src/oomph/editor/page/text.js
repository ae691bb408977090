// Boxes for names and other text, which suggest the names that the game knows.

import { fill, h } from "./dom.js";
import { suggestions } from "./schema.js";

const MOST_SUGGESTED = 60;
const list = document.body.appendChild(h("datalist", { id: "suggestions" }));

export function suggesting(input, names) {
  const offer = () => {
    const start = input.value === input.defaultValue ? "" : input.value.toLowerCase();
    const found = names().filter((name) => name.toLowerCase().includes(start));
    fill(
      list,
      found.slice(0, MOST_SUGGESTED).map((value) => h("option", { value })),
    );
  };
  input.setAttribute("list", list.id);
  input.addEventListener("focus", offer);
  input.addEventListener("input", offer);
  return input;
}

function box(value, about, onchange) {
  const input = h("input", {
    value,
    placeholder: about.placeholder ?? "none",
    spellcheck: "false",
    "aria-label": about.label,
    onchange: () => onchange(input.value),
  });
  return suggesting(input, () => suggestions(about));
}

export function textBox(_, slot, about) {
  return box(slot.get(), about, (text) => slot.set(text || undefined));
}

/** One name, or several with commas between them. */
export function namesBox(_, slot, about) {
  return box([slot.get() ?? []].flat().join(", "), about, (text) => {
    const names = text
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
    slot.set(names.length > 1 ? names : names[0]);
  });
}

/** A value of no set type. What is not JSON is taken as text. */
export function anyBox(_, slot, about) {
  const value = slot.get();
  return box(typeof value === "string" ? value : JSON.stringify(value), about, (text) => {
    try {
      slot.set(JSON.parse(text));
    } catch {
      slot.set(text || undefined);
    }
  });
}
