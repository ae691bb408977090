// An entry that is being edited, and the slots through which controls reach its parts.
//
// A slot is `{ get(), set(value, report) }`. Setting `undefined` leaves the value out of the file.
// `report(error, warnings)` hears what the game made of the change.

import { ask } from "./link.js";

const page = Math.random().toString(36).slice(2);
const underway = new Set();
let gesture = 0;

// All that one press of the pointer, or one visit of the keyboard, changes is undone as one.
for (const kind of ["pointerdown", "focusin"]) addEventListener(kind, () => gesture++, true);

/** Resolves once the game has had every change, so that a save or an undo does not overtake one. */
export const settled = () => Promise.all(underway);

/** The slot of a whole entry. One change is on its way at a time, and the newest follows it. */
export function draftOf({ section, name }, table, onAccepted = () => {}) {
  let accepted = table;
  let next = null;
  let sending = false;

  async function send() {
    sending = true;
    while (next) {
      const [{ report, during }, sent] = [next, table];
      next = null;
      const change = { section, name, table: sent, gesture: `${page} ${during}` };
      const { result, error } = await ask("change", change);
      if (!error) accepted = sent;
      else if (!next) table = accepted;
      report?.(error, result);
      if (!error) onAccepted(result);
    }
    sending = false;
  }

  return {
    get: () => table,
    set(value, report) {
      [table, next] = [value, { report, during: gesture }];
      if (sending) return;
      const sent = send().finally(() => underway.delete(sent));
      underway.add(sent);
    },
  };
}

/** An option's name as the file spells it, which may be in any letter case. */
export function keyIn(table, name) {
  return Object.keys(table ?? {}).find((key) => key.toLowerCase() === name) ?? name;
}

export const optionOf = (table, name) => table?.[keyIn(table, name)];

/** The slot of one item of a list, or of one key of a table. */
export function part(slot, key) {
  return {
    get: () => slot.get()?.[key],
    set(value, report) {
      const whole = slot.get();
      const copy = Array.isArray(whole) ? [...whole] : { ...whole };
      if (value !== undefined) copy[key] = value;
      else if (Array.isArray(copy)) copy.splice(key, 1);
      else delete copy[key];
      slot.set(copy, report);
    },
  };
}

export const option = (slot, name) => part(slot, keyIn(slot.get(), name));

export function withDefault(slot, fallback) {
  return { get: () => slot.get() ?? fallback, set: slot.set };
}

export function moved(list, from, to) {
  return list.toSpliced(from, 1).toSpliced(to, 0, list[from]);
}
