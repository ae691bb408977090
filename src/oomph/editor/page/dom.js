// Builds elements. Text only ever goes in as text, so nothing from the game can become markup.

const SVG = new Set(["svg", "path", "circle", "line", "text"]);

/** h("button.small", { onclick }, "Play"). A child that is false or null is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children. The keyboard's focus stays with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

export const byId = (id) => document.getElementById(id);

export function button(text, onclick, attributes = {}, style = "") {
  return h(`button${style}`, { type: "button", onclick, ...attributes }, text);
}

/** A small button that shows a sign, and says in words what it does. */
export function tool(sign, words, onclick, attributes = {}) {
  const named = { title: words, "aria-label": words, "data-key": words };
  return button(sign, onclick, { ...named, ...attributes }, ".tool");
}

export function menu(choices, chosen, onchange, attributes = {}) {
  const options = choices.map((choice) => {
    const [value, words] = Array.isArray(choice) ? choice : [choice, String(choice)];
    return h("option", { value, selected: value === chosen }, words);
  });
  return h("select", { onchange: (event) => onchange(event.target.value), ...attributes }, options);
}

export function empty(title, ...advice) {
  return h("div.empty", {}, h("strong", {}, title), h("p", {}, advice));
}

/** Calls `move(event)` until the pointer that went down is let go, and then `end`. */
export function drag(down, move, end = () => {}) {
  const over = new AbortController();
  const finish = () => {
    over.abort();
    end();
  };
  down.preventDefault();
  down.stopPropagation();
  addEventListener("pointermove", move, { signal: over.signal });
  addEventListener("pointerup", finish, { signal: over.signal });
  addEventListener("pointercancel", finish, { signal: over.signal });
}

/** A canvas's context, cleared, and sized in CSS pixels. */
export function surface(canvas) {
  const [width, height, scale] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "11px system-ui, sans-serif";
  pen.textAlign = "left";
  return { pen, width, height };
}

const palette = getComputedStyle(document.documentElement);
export const color = (name) => palette.getPropertyValue(`--${name}`);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const round = (value, digits = 3) => Number(value.toPrecision(digits));
export const spaced = (name) => name.replaceAll("_", " ");

let toastTimer;
export function toast(words, bad = false) {
  const element = fill(byId("toast"), words);
  element.className = bad ? "shown bad" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.classList.remove("shown"), bad ? 7000 : 2500);
}
