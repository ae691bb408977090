// The mixer: a strip for each bus, then the voices and the parameters.

import { button, byId, clamp, empty, fill, h, toast, tool } from "./dom.js";
import { draftOf, option } from "./draft.js";
import { ask, tell } from "./link.js";
import { parameters, showParameters } from "./parameters.js";
import { isBy } from "./schema.js";
import { choose, on, store } from "./store.js";
import { showVoices, voices } from "./voices.js";

const [QUIETEST, LOUDEST] = [-60, 6]; // dB
const PEAK_HOLD = 1500; // milliseconds

const decibels = (gain) => 20 * Math.log10(gain);
const shareOf = (level) => `${clamp((100 * (level - QUIETEST)) / (LOUDEST - QUIETEST), 0, 100)}%`;
const written = (level) => (level <= QUIETEST ? "−∞" : level.toFixed(1).replace("-", "−"));

const [buses, loudness] = [h("div.buses"), h("span.dim")];
const marks = [-48, -36, -24, -12, -6, 0].map((level) =>
  h("span", { "--at": shareOf(level) }, String(level).replace("-", "−")),
);
const legend = h(
  "div.strip.legend",
  {},
  h("h3", {}, "Buses"),
  h("span"),
  h("span"),
  h("div.scale", {}, marks),
  ["fader", "peak", "duck", "comp"].map((word) => h("span.reading", {}, word)),
);
const sound = h("div", {}, legend, buses, h("p.loudness", {}, loudness), voices);
const noAudio = empty("This game's Feel has no audio", "Give it one, as in Feel(audio=Audio()).");
const whole = h("div.scrolls", {}, sound, noAudio, parameters);
let [strips, shape] = [new Map(), ""];

function flip(list, name) {
  const { muted, soloed } = store.mixer.audio;
  const lists = { muted, soloed };
  lists[list] = lists[list].includes(name)
    ? lists[list].filter((each) => each !== name)
    : [...lists[list], name];
  tell("silence", lists);
}

/** A fader is the `volume` of the bus's entry, so it is saved and undone like any other edit. */
function fader(name) {
  const reading = h("span.reading");
  const input = h("input.fader", {
    type: "range",
    min: QUIETEST,
    max: LOUDEST,
    step: 0.5,
    disabled: true,
    "aria-label": `${name} volume`,
    title: "Double-click for 0 dB",
  });
  let volume;
  const set = (level) => {
    reading.textContent = written(level);
    const value = level <= QUIETEST ? 0 : level ? `${level} dB` : undefined;
    volume.set(value, (error) => error && toast(error, true));
  };
  input.addEventListener("input", () => set(Number(input.value)));
  input.addEventListener("dblclick", () => {
    input.value = 0;
    set(0);
  });
  async function load() {
    const entry = { section: "buses", name };
    const { result } = await ask("open", entry);
    if (!result?.table) return;
    volume = option(draftOf(entry, result.table), "volume");
    const value = volume.get() ?? 1;
    const level =
      typeof value === "string" ? Number.parseFloat(value.replace("−", "-")) : decibels(value);
    input.disabled = isBy(value);
    input.value = isBy(value) ? 0 : Math.max(level, QUIETEST);
    reading.textContent = isBy(value) ? "∿" : written(level);
  }
  load();
  return { input, reading, load };
}

function strip({ name }, depth) {
  const { input, reading, load } = fader(name);
  const [meter, peak, duck, squeeze] = [
    "div.meter",
    "span.reading",
    "span.reading.duck",
    "span.reading.duck",
  ].map((each) => h(each));
  const switches = [
    ["M", "muted", "Mute"],
    ["S", "soloed", "Solo"],
  ].map(([sign, list, words]) =>
    tool(sign, `${words} ${name}`, () => flip(list, name), { "data-switch": list }),
  );
  const title = button(
    name,
    () => choose("buses", name),
    { "--depth": depth, title: "Open its effects in the inspector" },
    ".name",
  );
  const element = h(
    "div.strip",
    { "data-bus": name },
    title,
    switches,
    h("div.travel", {}, meter, input),
    reading,
    peak,
    duck,
    squeeze,
  );
  let held = { level: QUIETEST, at: 0 };

  function show(bus, audio) {
    const level = decibels(bus.level);
    if (level >= held.level || performance.now() - held.at > PEAK_HOLD)
      held = { level, at: performance.now() };
    meter.style.setProperty("--level", shareOf(level));
    meter.style.setProperty("--peak", shareOf(held.level));
    peak.textContent = bus.paused ? "paused" : written(held.level);
    peak.classList.toggle("bad", held.level > 0);
    duck.textContent = bus.duck < 0.995 ? written(decibels(bus.duck)) : "";
    squeeze.textContent = bus.gain_reduction > 0.05 ? written(-bus.gain_reduction) : "";
    for (const each of switches)
      each.setAttribute("aria-pressed", audio[each.dataset.switch].includes(name));
  }
  return { element, show, load };
}

function build(all) {
  const below = (parent, depth) =>
    all
      .filter((bus) => bus.parent === parent)
      .flatMap((bus) => [[bus.name, strip(bus, depth)], ...below(bus.name, depth + 1)]);
  strips = new Map(below(null, 0));
  fill(
    buses,
    [...strips.values()].map(({ element }) => element),
  );
}

function draw() {
  if (store.tab !== "mixer") return;
  if (!store.mixer) {
    shape = "";
    return fill(
      byId("mixer"),
      empty("Waiting for the game", "The meters move once it calls feel.update."),
    );
  }
  if (!whole.isConnected) fill(byId("mixer"), whole);
  const { audio, params } = store.mixer;
  [sound.hidden, noAudio.hidden] = [!audio, Boolean(audio)];
  showParameters(params);
  if (!audio) return;
  const now = JSON.stringify(audio.buses.map(({ name, parent }) => [name, parent]));
  if (now !== shape) build(audio.buses);
  shape = now;
  for (const bus of audio.buses) strips.get(bus.name).show(bus, audio);
  loudness.textContent = `Loudness ${written(audio.loudness ?? QUIETEST)} LUFS`;
  showVoices(audio);
}

on("mixer tab", draw);
on("revision tab", () => {
  if (store.tab === "mixer") for (const { load } of strips.values()) load();
});
draw();
