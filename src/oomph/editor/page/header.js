// The bar at the top: the game's state, the tabs, and undoing, comparing and saving.

import { button, byId, fill, h, toast, tool } from "./dom.js";
import { settled } from "./draft.js";
import { replaySoon } from "./inspector.js";
import { ask, tell } from "./link.js";
import { choose, on, store, update } from "./store.js";

export const TABS = ["inspector", "mixer", "profiler"];

export async function save() {
  await settled();
  const { offer, edited } = store.state ?? {};
  if (offer && edited.length && !(await confirmed(offer))) return;
  const written = await tell("save", { create: Boolean(offer && edited.length) });
  if (written) toast(written.length ? `Saved ${written.join(" and ")}` : "Nothing to save");
}

function confirmed(path) {
  const dialog = h(
    "dialog",
    {},
    h("h2", {}, "Make a data file?"),
    h("p", {}, "The game has not loaded one. Your changes will be saved in"),
    h("code", {}, path),
    h(
      "form.line.end",
      { method: "dialog" },
      h("button", { value: "" }, "Cancel"),
      h("button.strong", { value: "yes", autofocus: true }, "Make it and save"),
    ),
  );
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** Undoes or redoes, and shows the entry that changed. */
export async function step(what) {
  await settled();
  const key = await tell(what);
  if (key && store.tab === "inspector") {
    const same = store.entry?.section === key[0] && store.entry.name === key[1];
    choose(...key, same ? store.event : null);
    replaySoon();
  }
}

export async function compare(saved) {
  await settled();
  await tell("compare", { saved });
  replaySoon();
}

function draw() {
  const { state, about, connected, running, tab } = store;
  const count = state?.edited.length ?? 0;
  const [style, status] = !connected
    ? ["bad", "closed"]
    : running
      ? ["good", "live"]
      : ["idle", "waiting"];
  const side = (words, saved) =>
    button(words, () => compare(saved), {
      "aria-pressed": Boolean(state?.saved) === saved,
      disabled: !count,
      title: "Switch between the saved and the edited version (B)",
      "data-key": words,
    });
  document.title = `${count ? "● " : ""}${about?.program ?? "waiting"} · oomph`;
  fill(
    byId("header"),
    h("h1", {}, "oomph"),
    h(`span.status.${style}`, { title: status }, about?.program ?? status),
    h(
      "nav.tabs",
      {},
      TABS.map((name) =>
        button(name, () => update({ tab: name }), {
          "aria-current": tab === name,
          "data-key": name,
        }),
      ),
    ),
    tool("↶", "Undo", () => step("undo"), { disabled: !state?.undo }),
    tool("↷", "Redo", () => step("redo"), { disabled: !state?.redo }),
    h("div.switch", {}, side("Saved", true), side("Edited", false)),
    button(
      count ? `Save ${count}` : "Save",
      save,
      { disabled: !count || !connected, "data-key": "save" },
      ".strong",
    ),
  );
  for (const name of TABS) byId(name).hidden = name !== tab;
  document.body.classList.toggle("closed", !connected);
}

on("state about connected running tab", draw);
on("tab about", () => store.about && ask("watch", { mixer: store.tab === "mixer" }));
draw();
