// Why one play came out as it did.

import { h, round, spaced } from "./dom.js";

const fact = (name, value) =>
  value != null && h("span.fact", {}, h("span.dim", {}, `${name} `), shown(value));
const shown = (value) => (typeof value === "number" ? String(round(value)) : value);

/** `found` is the game's account of the event, or null if it no longer has one. */
export function explanation(event, found) {
  const verdict = event.reason ? `Refused: ${event.reason}` : "Played";
  const role =
    found?.role && found.role !== "primary" && !event.reason ? ` as the ${found.role}` : "";
  const factors = Object.entries(found?.factors ?? {}).filter(([, value]) => value !== 1);
  const product = factors.map(([name, value]) => `${name} ${round(value)}`).join(" × ");
  const skipped = (found?.steps ?? []).filter((step) => step[3]);
  return h(
    event.reason ? "section.explanation.bad" : "section.explanation",
    { "aria-label": "Explanation" },
    h(
      "div.line.wraps",
      {},
      h("strong", {}, verdict, role),
      fact("on", found?.target),
      fact("intensity", found?.intensity),
      product && h("span.dim", {}, `= ${product}`),
      fact("magnitude", found?.magnitude),
      fact("bus", found?.bus),
      fact("volume", found?.volume),
      fact("distance", found?.distance),
      found?.falloff < 1 && fact("falloff", found.falloff),
      Object.entries(found?.params ?? {}).map(([name, value]) => fact(name, value)),
      fact("seed", found?.seed),
    ),
    skipped.map(([type, , , reason]) =>
      h("p.warning", {}, `${spaced(type)} was skipped: ${reason}`),
    ),
    !found && h("p.dim", {}, "The game no longer remembers the rest."),
  );
}
