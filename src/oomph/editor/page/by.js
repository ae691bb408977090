// The editor of a value that follows a parameter: points on a graph, or a value for each word.

import { button, fill, h, menu, round, tool } from "./dom.js";
import { option, part } from "./draft.js";
import { graph } from "./points.js";
import { formsOf } from "./schema.js";
import { scaleFor, typed } from "./slider.js";
import { namesIn } from "./store.js";
import { suggesting } from "./text.js";

const BUILT_IN = ["magnitude", "distance", "drama", "age", "time_scale"];

/** A `By` that changes nothing yet. */
export function byFrom(value) {
  return {
    by: "magnitude",
    map: [
      [0, value],
      [1, value],
    ],
  };
}

export function firstOf(by) {
  const map = option({ get: () => by }, "map").get();
  return Array.isArray(map) ? map[0][1] : Object.values(map)[0];
}

/** `control(slot)` makes the control of one plain value. */
export function byEditor(schema, slot, about, control) {
  const [param, map] = [option(slot, "by"), option(slot, "map")];
  const [element, rows] = [h("div.by"), h("div.stack")];
  const entries = () => (Array.isArray(map.get()) ? map.get() : Object.entries(map.get()));
  const byWords = () => !Array.isArray(map.get());
  let picture;

  function change(pairs, words = byWords()) {
    map.set(words ? Object.fromEntries(pairs) : pairs);
    draw();
  }

  function row([input], index) {
    const value = byWords() ? part(map, input) : part(part(map, index), 1);
    const followed = {
      get: value.get,
      set(level) {
        value.set(level ?? value.get());
        picture?.draw();
      },
    };
    const onchange = ({ target }) => {
      const pairs = entries().with(index, [
        byWords() ? target.value : (typed(target.value) ?? input),
        value.get(),
      ]);
      change(byWords() ? pairs : pairs.toSorted((a, b) => a[0] - b[0]));
    };
    const remove = () => change(entries().toSpliced(index, 1));
    return h(
      "div.pair",
      {},
      h("input.number", { value: input, onchange, "aria-label": `When ${param.get()} is` }),
      control(followed),
      tool("×", "Remove this point", remove, { disabled: entries().length < 2 }),
    );
  }

  function add() {
    const [input, value] = entries().at(-1);
    const before = entries().at(-2)?.[0] ?? input - 1;
    change([...entries(), [byWords() ? `${input} 2` : round(2 * input - before, 6), value]]);
  }

  function plot() {
    const inner = formsOf(schema).flatMap((form) => (form.anyOf ?? []).flatMap(formsOf));
    const form = [...formsOf(schema), ...inner].find(({ kind }) => kind === "number");
    if (!form || byWords() || entries().some(([, value]) => typeof value !== "number")) return null;
    const [inputs, values] = [0, 1].map((side) => entries().map((pair) => pair[side]));
    const { low, high } = scaleFor(
      form,
      Math.max(...values.map(Math.abs)),
      about.usual,
      about.name,
    );
    return graph(map, {
      across: [Math.min(0, ...inputs), Math.max(1, ...inputs)],
      up: [low, high],
      whole: form.type === "integer",
      onDone: () => fill(rows, entries().map(row)),
    });
  }

  function draw() {
    const convert = (kind) => {
      const renamed = entries().map(([, value], n) => [
        kind === "words" ? `word ${n + 1}` : n,
        value,
      ]);
      change(renamed, kind === "words");
    };
    picture = plot();
    const names = () => [...namesIn("params"), ...BUILT_IN];
    const name = h("input", {
      value: param.get(),
      "aria-label": "Parameter",
      onchange: () => param.set(name.value.trim()),
    });
    fill(
      element,
      h(
        "div.line",
        {},
        h("span.dim", {}, "follows"),
        suggesting(name, names),
        menu(["points", "words"], byWords() ? "words" : "points", convert, {
          "aria-label": "Kind of map",
        }),
      ),
      picture,
      fill(rows, entries().map(row)),
      button(byWords() ? "+ word" : "+ point", add, { "data-key": "add" }, ".quiet"),
    );
  }

  draw();
  return element;
}
