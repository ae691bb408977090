// The keyboard's shortcuts, and the list of them.

import { focusSearch } from "./browser.js";
import { h } from "./dom.js";
import { compare, save, step as stepEdits, TABS } from "./header.js";
import { replay } from "./inspector.js";
import { store, update } from "./store.js";
import { step as stepEvents } from "./timeline.js";

const LIST = [
  ["R", "Play or replay"],
  ["[  ]", "The play before, and the one after"],
  ["/", "Search"],
  ["B", "Switch between saved and edited"],
  ["1  2  3", "Inspector, mixer, profiler"],
  ["Ctrl+S", "Save"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["← →", "On a bar: its delay, and with Shift its duration"],
  ["Alt+↑ ↓", "On a handler: move it"],
];

const sheet = h(
  "dialog",
  { onclick: () => sheet.close() },
  h("h2", {}, "Keys"),
  h(
    "dl",
    {},
    LIST.map(([keys, words]) => [h("dt", {}, keys), h("dd", {}, words)]),
  ),
);
document.body.append(sheet);

const PLAIN = {
  r: replay,
  b: () => store.state?.edited.length && compare(!store.state.saved),
  "[": () => stepEvents(-1),
  "]": () => stepEvents(1),
  "?": () => sheet.showModal(),
  "/": () => {
    update({ tab: "inspector" });
    focusSearch();
  },
  ...Object.fromEntries(TABS.map((tab, index) => [index + 1, () => update({ tab })])),
};

function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const typing = target.matches("select, input:not([type=range], [type=checkbox], [type=color])");
  // AltGr, which some layouts need for a bracket, reports Ctrl and Alt together.
  if (!(metaKey || (ctrlKey && !altKey))) return typing ? undefined : PLAIN[key.toLowerCase()];
  const act = {
    s: save,
    y: () => stepEdits("redo"),
    z: () => stepEdits(shiftKey ? "redo" : "undo"),
  }[key.toLowerCase()];
  return (
    act &&
    (() => {
      if (typing) target.blur(); // which commits what is being typed
      act();
    })
  );
}

// Escape leaves a field as it was, and so gives the shortcuts back.
let before;
for (const kind of ["focusin", "change"])
  addEventListener(kind, ({ target }) => {
    before = target.value;
  });

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches("input:not([type=search], [type=range])")) {
    event.target.value = before;
    event.target.blur();
  }
  const action = event.key && !document.querySelector("dialog[open]") && actionFor(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
