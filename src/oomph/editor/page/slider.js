// A number: a slider over the values that are worth trying, and a box for any other.

import { clamp, h, round } from "./dom.js";
import { formsOf } from "./schema.js";
import { store } from "./store.js";

const NOTCHES = 200;
const A_DAY = 86400; // the limit of every option in seconds
const IN_UNITS = /^\s*([-+−]?[\d.]+)\s*(db|st)\s*$/i;
const UNITS = { db: ["dB", -48, 12], st: ["st", -24, 24] };

const tidy = (value) =>
  [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(value))).find((n) => n >= value);

/** Most limits are far beyond any use, so the ends come from the default and the present value. */
export function scaleFor(form, value, usual, name = "") {
  const low = form.minimum ?? form.exclusiveMinimum ?? -Infinity;
  const high = form.maximum ?? form.exclusiveMaximum ?? Infinity;
  if (low >= 10 && high >= 100 * low && high < 1e6) return { low, high, log: true };
  const length = /distance|radius|far|speed|gravity|strength/.test(name) && !usual;
  const base = length
    ? store.about.unit * (/^distance/.test(name) ? 1 : 20)
    : high > 1e6 && !usual
      ? store.about.unit
      : 1;
  const typical = high === A_DAY ? Math.max(usual || 0, 0.25) : Math.abs(usual) || base;
  const span = tidy(Math.max(3 * typical, 2 * Math.abs(value || 0)));
  const whole = high <= 2 * span || (high <= 400 && !usual) || high === 360;
  const top = whole ? high : span;
  return { low: Math.max(low, -top), high: top, power: whole || low < 0 ? 1 : 2 };
}

function valueAt({ low, high, log, power = 1 }, share) {
  return log ? low * (high / low) ** share : low + (high - low) * share ** power;
}

function shareOf({ low, high, log, power = 1 }, value) {
  const within = clamp(value, low, high);
  if (log) return Math.log(within / low) / Math.log(high / low);
  return ((within - low) / (high - low || 1)) ** (1 / power);
}

/** What was typed, as a data file would hold it. The game says what is wrong with the rest. */
export function typed(text) {
  const number = Number(
    text
      .trim()
      .replace("−", "-")
      .replace(/^(?!-?[1-9]\d{0,2},\d{3}$)(-?\d+),(\d+)$/, "$1.$2"), // "1,200" may be either
  );
  if (!text.trim()) return undefined;
  return Number.isFinite(number) ? number : text.trim();
}

export function slider(schema, slot, about) {
  const form = formsOf(schema).find(({ kind }) => kind === "number") ?? {};
  const whole = form.type === "integer";
  const range = h("input", { type: "range", min: 0, max: NOTCHES, "aria-label": about.label });
  const box = h("input.number", {
    "aria-label": `${about.label}, typed`,
    placeholder: "auto",
    inputmode: "decimal",
  });
  let scale;
  let unit;

  function show(value, rescale) {
    const [, amount, symbol] = IN_UNITS.exec(value) ?? [];
    const number = symbol ? Number(amount.replace("−", "-")) : value;
    const known = typeof number === "number";
    if (rescale) {
      const [written, low, high] = UNITS[symbol?.toLowerCase()] ?? [];
      unit = written;
      scale = about.scale ?? scaleFor(form, known ? number : 0, about.usual, about.name);
      if (unit)
        scale = { low, high: unit === "dB" && form.maximum <= 2 ? 6 * (form.maximum - 1) : high };
      if (whole && scale.high - scale.low <= NOTCHES) {
        scale.power = 1;
        range.max = scale.high - scale.low;
      }
      range.value = known ? shareOf(scale, number) * range.max : 0;
    }
    range.style.setProperty("--filled", `${(100 * range.value) / range.max}%`);
    range.setAttribute("aria-valuetext", value ?? "auto");
    box.value = typeof value === "number" ? round(value, 6) : (value ?? "");
  }

  range.addEventListener("input", () => {
    const exact = valueAt(scale, range.value / range.max);
    const fine = round(Number(exact.toFixed(scale.high - scale.low > 20 ? 1 : 3)));
    let value = whole ? Math.round(exact) : fine;
    if (value === form.exclusiveMinimum) value += round((scale.high - scale.low) / 1000, 1);
    if (unit) value = `${Math.round(exact * 2) / 2} ${unit}`;
    show(value);
    slot.set(value);
  });
  box.addEventListener("change", () => {
    const value = typed(box.value);
    slot.set(value);
    show(value ?? slot.get(), true);
  });
  box.addEventListener("focus", () => box.select());
  show(slot.get(), true);
  return h("div.slider", {}, range, box);
}
