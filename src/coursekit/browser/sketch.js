// Draws panels with Observable Plot. Python has already chosen their limits, ticks and colours.

import { loadScript, loadStyle, make } from "./page.js";

const FONT = 13; // a panel is drawn for text of this size, and then scaled to its container's
const LETTER = 6.6;
const BLANK = 255;

export const loadPlot = () => Promise.all([
  loadStyle("course/explorer.css"),
  loadScript("plot/d3.min.js").then(() => loadScript("plot/plot.umd.min.js")),
]);

export function element(tag, className, ...children) {
  const node = make(tag, { className });
  node.append(...children);
  return node;
}

const sketches = new WeakMap();

/**
 * Draw `panels` in `container`, in place of any drawn there before, and again when its width changes.
 * `frames` are all the lists of panels that may come, so that there is room for the longest heading.
 */
export async function drawPanels(container, panels, { frames = [panels], name } = {}) {
  let sketch = sketches.get(container);
  if (sketch?.frames !== frames) {
    sketch?.observer?.disconnect();
    sketch?.root?.remove();
    sketches.set(container, (sketch = { frames, name }));
  }
  sketch.wanted = panels;
  await loadPlot();
  await Promise.all(panels.flatMap((panel) => panel.marks).filter(isImage).map(decode));
  if (sketches.get(container) !== sketch || sketch.wanted !== panels) return; // a later call has replaced this one
  if (!sketch.root) build(container, sketch);
  sketch.panels = panels;
  redraw(sketch);
}

/** The data coordinates of a pointer event on a panel's plot. */
export function placeOf(event, plot) {
  const svg = plot.firstElementChild;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return { x: svg.scale("x").invert(x), y: svg.scale("y").invert(y) };
}

function build(container, sketch) {
  sketch.views = sketch.frames[0].map((_, place) => {
    const all = sketch.frames.map((frame) => frame[place]);
    const [title, keys] = [element("div", "sketch-title"), element("div", "sketch-keys")];
    if (sketch.frames.length > 1) Object.assign(title, { ariaLive: "polite", ariaAtomic: "true" });
    const plot = Object.assign(element("div", "sketch-plot"), { role: "img" });
    const bar = element("div", "sketch-bar");
    const barred = all.find((panel) => colourBar(panel).length);
    const box = element("div", "sketch-panel",
      withRoom(title, longest(all, (panel) => panel.title).map((panel) => [panel.title])),
      withRoom(keys, longest(all, (panel) => labelled(panel).map((mark) => `swatch ${mark.label}`).join()).map(legend)),
      plot,
      withRoom(bar, barred ? [colourBar(barred)] : []));
    const gutter = Math.max(...all.map((panel) => widest(panel.y.ticks)));
    return { box, title, keys, plot, bar, gutter };
  });
  sketch.root = element("div", "sketch", element("div", `sketch-panels of-${sketch.views.length}`, ...sketch.views.map((view) => view.box)));
  container.append(sketch.root);
  sketch.observer = new ResizeObserver(() => {
    if (sketch.root.clientWidth !== sketch.width) requestAnimationFrame(() => redraw(sketch));
  });
  sketch.observer.observe(sketch.root);
}

function longest(panels, textOf) {
  const distinct = new Map(panels.map((panel) => [textOf(panel), panel]));
  return [...distinct].sort(([a], [b]) => b.length - a.length).slice(0, 12).map(([, panel]) => panel);
}

/** Stack hidden copies under the visible element, so that its height is the same in every frame. */
function withRoom(live, contents) {
  const copies = contents.length > 1 || live.matches(".sketch-bar") ? contents : [];
  const slot = element("div", "sketch-slot", live);
  for (const children of copies) slot.append(element("div", "sketch-room", element("div", live.className, ...children)));
  return slot;
}

function redraw(sketch) {
  sketch.width = sketch.root.clientWidth;
  const style = getComputedStyle(sketch.root);
  const scale = parseFloat(style.fontSize) / FONT || 1;
  const tallest = parseFloat(style.getPropertyValue("--plot-height")) || 340;
  sketch.panels.forEach((panel, place) => {
    const { title, keys, plot, bar, gutter } = sketch.views[place];
    if (title.textContent !== panel.title) title.textContent = panel.title;
    keys.replaceChildren(...legend(panel));
    bar.replaceChildren(...colourBar(panel));
    plot.ariaLabel = (place === 0 && sketch.name) || describe(panel);
    plot.replaceChildren(draw(panel, Math.max((plot.clientWidth || 600) / scale, 140), tallest / scale, gutter));
  });
}

function describe({ title, marks, x, y }) {
  const drawn = [...new Set(marks.map((mark) => mark.label ?? mark.kind))].join(", ");
  return `${title || "Plot"}: ${drawn}${x.label && y.label ? `; ${y.label} against ${x.label}` : ""}`;
}

// Axes

const widest = (ticks) => LETTER * Math.max(0, ...ticks.map(([, text]) => text.length));

function draw(panel, width, tallest, gutter) {
  const { x, y } = panel;
  const bare = !x.ticks.length && !y.ticks.length;
  let left = bare ? 1 : gutter + 12 + (y.label ? 20 : 0);
  let right = bare ? 1 : x.names ? 6 : Math.max(widest(x.ticks) / 2, 8);
  const top = bare ? 1 : 8;
  const [most, letters] = x.names ?? [0, 0];
  const slanted = most * (letters + 1) * LETTER > width - 70;
  const under = bare ? 1 : slanted ? 22 + letters * LETTER * 0.71 : 24;
  const bottom = under + (x.label ? 20 : 0);

  let across = width - left - right;
  let up = Math.max(Math.min(Math.max(width * 0.62, 190), tallest - top - bottom), 80);
  if (panel.equal) {
    const aspect = Math.abs((y.limits[1] - y.limits[0]) / (x.limits[1] - x.limits[0]));
    up = Math.min(across * aspect, tallest - top - bottom);
    const spare = (across - up / aspect) / 2;
    [left, right, across] = [left + spare, right + spare, up / aspect];
  }
  const ticksOf = (axis, room, need) => {
    const every = axis.names ? 1 : Math.ceil((axis.ticks.length * need) / (room + need));
    const zero = Math.max(axis.ticks.findIndex(([at]) => at === 0), 0);
    const texts = new Map(axis.ticks.filter((_, i) => (i - zero) % every === 0));
    return { ticks: [...texts.keys()], tickFormat: (at) => texts.get(at), tickSize: 4, label: null, stroke: "#7d8590" };
  };
  const scaleOf = (axis) => ({ type: axis.log ? "log" : "linear", domain: axis.limits, axis: null });
  const edge = { stroke: "#7d8590", strokeWidth: bare ? 0.5 : 1 };
  const svg = Plot.plot({
    width, height: top + up + bottom,
    marginLeft: left, marginRight: right, marginTop: top, marginBottom: bottom,
    x: scaleOf(x), y: scaleOf(y), r: { type: "identity" },
    style: { font: "inherit", fontSize: `${FONT}px`, width: "100%", overflow: "visible" },
    marks: [
      panel.marks.map((mark) => MARKS[mark.kind](mark, panel)),
      bare ? Plot.frame(edge) : [
        Plot.frame({ ...edge, anchor: "left" }),
        Plot.frame({ ...edge, anchor: "bottom" }),
        Plot.axisX({ ...ticksOf(x, across, widest(x.ticks) + 12), tickRotate: slanted ? -45 : 0 }),
        Plot.axisY(ticksOf(y, up, 20)),
        Plot.text([x.label], { frameAnchor: "bottom", lineAnchor: "top", dy: under + 4 }),
        Plot.text([y.label], { frameAnchor: "left", textAnchor: "middle", dx: -gutter - 22, rotate: -90 }),
      ],
    ],
  });
  // Plot gives its groups an aria-label, which ARIA forbids without a role. The whole plot has one.
  for (const group of svg.querySelectorAll("[aria-label]")) {
    group.dataset.mark = group.getAttribute("aria-label");
    group.removeAttribute("aria-label");
  }
  svg.setAttribute("aria-hidden", "true");
  return svg;
}

// Marks

const WEDGE = {
  draw(path, size) {
    const r = Math.sqrt(size / (3 * Math.sqrt(3)));
    path.moveTo(0, 2 * r);
    path.lineTo(-Math.sqrt(3) * r, -r);
    path.lineTo(Math.sqrt(3) * r, -r);
    path.closePath();
  },
};
const symbolOf = ({ symbol }) => ({
  circle: d3.symbolCircle, triangle: d3.symbolTriangle, square: d3.symbolSquare, diamond: d3.symbolDiamond2,
  cross: d3.symbolCross, wedge: WEDGE, star: d3.symbolStar,
})[symbol];

const stroke = (mark) => ({ stroke: mark.colour, strokeWidth: mark.width, strokeDasharray: mark.dash.join(" ") || "none", strokeLinecap: "butt" });
const fill = (mark) => ({ fill: mark.colour, fillOpacity: mark.opacity, stroke: mark.outline ? mark.colour : "none", strokeWidth: 1 });
const dot = (mark) => (mark.hollow ? { fill: "none", stroke: mark.colour, strokeWidth: 1.5 } : fill(mark));
const gaps = (values) => values.map((value) => value ?? NaN);
const clip = true;

const MARKS = {
  line: (mark) => Plot.line(mark.x, { x: gaps(mark.x), y: gaps(mark.y), ...stroke(mark), clip }),
  rule: (mark) => (mark.x ? Plot.ruleX : Plot.ruleY)(gaps(mark.x ?? mark.y), { ...stroke(mark), clip }),
  area: (mark) => Plot.areaY(mark.x, { x: gaps(mark.x), y1: gaps(mark.low), y2: gaps(mark.high), ...fill(mark), clip }),
  points: (mark) => Plot.dot(mark.x, {
    x: gaps(mark.x), y: gaps(mark.y), r: Array.isArray(mark.size) ? mark.size.map((size) => size / 2) : mark.size / 2,
    symbol: symbolOf(mark), ...dot(mark), clip,
  }),
  bars: (mark, { y }) => Plot.rect(mark.left, {
    x1: gaps(mark.left), x2: gaps(mark.right), y1: () => (y.log ? Math.min(...y.limits) : 0), y2: gaps(mark.height),
    ...fill(mark), clip,
  }),
  image: (mark) => (_, { x, y }, __, { width, height, marginLeft, marginRight, marginTop, marginBottom }) => {
    const [[x0, x1], [y0, y1]] = [mark.x.map(x), mark.y.map(y)];
    const box = [marginLeft, marginTop, width - marginLeft - marginRight, height - marginTop - marginBottom];
    const group = d3.create("svg:g").attr("aria-label", "image");
    const view = group.append("svg").attr("viewBox", box).style("overflow", "hidden"); // clips to the axes
    ["x", "y", "width", "height"].forEach((name, i) => view.attr(name, box[i]));
    const [h, w] = mark.shape;
    view.append("image").attr("href", pictures.get(mark)).attr("width", w).attr("height", h).attr("opacity", mark.opacity)
      .attr("transform", `translate(${x0} ${y0}) scale(${(x1 - x0) / w} ${(y1 - y0) / h})`);
    return group.node();
  },
};

const isImage = (mark) => mark.kind === "image";
const pictures = new WeakMap();

async function decode(mark) {
  if (pictures.has(mark)) return;
  const packed = Uint8Array.from(atob(mark.bytes), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const levels = new Uint8Array(await new Response(stream).arrayBuffer());
  const [height, width, channels] = mark.shape;
  const ramp = d3.quantize(d3.piecewise(d3.interpolateRgb, mark.ramp), BLANK).map((colour) => d3.rgb(colour));
  const pixels = new ImageData(width, height);
  for (let i = 0; i < width * height; i++) {
    const colour = channels ? d3.rgb(...levels.subarray(3 * i, 3 * i + 3)) : ramp[levels[i]];
    if (colour) pixels.data.set([colour.r, colour.g, colour.b, 255], 4 * i);
  }
  const canvas = make("canvas", { width, height });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  const picture = Object.assign(new Image(), { src: canvas.toDataURL() });
  await picture.decode(); // or it would flicker when first shown
  pictures.set(mark, picture.src);
}

// Legends

const labelled = ({ marks }) => marks.filter((mark, i) =>
  mark.label !== null && !isImage(mark) && marks.findIndex((other) => other.label === mark.label) === i);

function legend(panel) {
  return labelled(panel).map((mark) => {
    const [path, style] = mark.dash ? ["M-13,0H13", stroke(mark)]
      : mark.symbol ? [d3.symbol(symbolOf(mark), 48)(), dot(mark)]
      : ["M-9,-5H9V5H-9Z", fill(mark)];
    const half = mark.dash ? 13 : mark.symbol ? 7 : 10;
    const svg = d3.create("svg").attr("viewBox", [-half, -7, 2 * half, 14]).attr("aria-hidden", "true").style("width", `${(2 * half) / FONT}em`);
    Object.assign(svg.append("path").attr("d", path).node().style, style);
    return element("span", "", svg.node(), mark.label);
  });
}

function colourBar({ marks }) {
  return marks.filter((mark) => isImage(mark) && mark.label !== null).flatMap(({ label, ramp, limits, ticks, opacity }) => {
    const strip = element("div", "sketch-ramp");
    Object.assign(strip.style, { background: `linear-gradient(to right, ${ramp})`, opacity });
    const zero = Math.max(ticks.findIndex(([at]) => at === 0), 0);
    const numbers = ticks.filter((_, i) => ticks.length * widest(ticks) < 150 || (i - zero) % 2 === 0).map(([at, text]) => {
      const number = element("span", "", text);
      number.style.left = `${(100 * (at - limits[0])) / (limits[1] - limits[0])}%`;
      return number;
    });
    return [strip, element("div", "sketch-numbers", ...numbers), element("div", "", label)];
  });
}
