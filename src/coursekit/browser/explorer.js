// Replaces a static figure with an interactive one. Every frame was computed in Python.

import { drawPanels, element, loadPlot, placeOf } from "./sketch.js";

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    makeInteractive(target).catch((error) => console.warn("This figure could not be made interactive.", error));
  }
}, { rootMargin: "600px" });

for (const cell of document.querySelectorAll("[data-explorer]")) watcher.observe(cell);

async function makeInteractive(cell) {
  const [response] = await Promise.all([fetch(cell.dataset.explorer), loadPlot()]);
  if (!response.ok) throw new Error(`Could not load ${response.url}`);
  const figure = await response.json();
  const frames = unpack(figure);
  const still = [...cell.querySelectorAll("img")].at(-1) ?? cell.closest("section").querySelector("img.r-stretch");

  const inputs = figure.controls.map(inputFor);
  const [stage, form] = [element("div", ""), element("div", "explorer-controls", ...inputs.map((input) => input.parentNode))];
  const live = element("div", "explorer", stage, form);
  live.dataset.preventSwipe = ""; // on a slide, a drag or an arrow key belongs to the control
  form.addEventListener("keydown", (event) => {
    if (/^(Arrow|Home|End)/.test(event.key)) event.stopPropagation();
  });

  function update() {
    let index = 0;
    figure.controls.forEach(({ texts }, i) => {
      index = index * texts.length + Number(inputs[i].value);
      if (inputs[i].type !== "range") return;
      inputs[i].ariaValueText = inputs[i].nextSibling.textContent = texts[inputs[i].value];
    });
    return drawPanels(stage, frames[index], { frames, name: still.alt });
  }
  form.addEventListener("input", update);

  (still.closest("p, a") ?? still).after(live);
  try {
    await update();
  } catch (error) {
    live.remove();
    throw error;
  }
  still.classList.add("explorer-still");
  still.classList.remove("r-stretch");
  if (figure.controls.some((control) => control.places)) {
    followPointer(stage.querySelector(".sketch-plot"), figure.controls, inputs, update);
  }
}

/** Replace each reference to a shared part with that part. A part refers only to earlier ones. */
function unpack({ frames, parts }) {
  const whole = [];
  function restore(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(restore);
    if ("part" in value) return whole[value.part];
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restore(item)]));
  }
  for (const part of parts) whole.push(restore(part));
  return frames.map(restore);
}

let inputCount = 0;

function inputFor({ kind, label, texts, start }) {
  const input = kind === "menu"
    ? element("select", "", ...texts.map((text, i) => new Option(text, i)))
    : Object.assign(element("input", ""), { type: "range", min: 0, max: texts.length - 1 });
  Object.assign(input, { id: `explorer-control-${inputCount++}`, value: start });
  const row = element("div", "explorer-control", Object.assign(element("label", "", label), { htmlFor: input.id }), input);
  if (kind !== "menu") {
    const value = Object.assign(element("span", "explorer-value"), { ariaHidden: "true" });
    value.style.width = `${Math.max(...texts.map((text) => text.length)) + 0.5}ch`;
    row.append(value);
  }
  return input;
}

/** A click, a tap or a drag of the mouse sets a point's x and y sliders to their nearest values. */
function followPointer(plot, controls, inputs, update) {
  function pick(event) {
    const [place, svg] = [placeOf(event, plot), plot.firstElementChild];
    controls.forEach(({ axis, places }, i) => {
      if (!places) return;
      const { apply } = svg.scale(axis);
      inputs[i].value = d3.minIndex(places, (at) => Math.abs(apply(at) - apply(place[axis])));
    });
    update();
  }
  plot.classList.add("explorer-pick");
  plot.addEventListener("click", pick);
  plot.addEventListener("pointermove", (event) => event.pointerType === "mouse" && event.buttons === 1 && pick(event));
}
