// Draws Mermaid diagrams, in the colours of the current theme.

import { isDark, loadScript, make, onThemeChange, readable } from "./page.js";

const FONT = '"Source Sans 3", sans-serif';
const FONT_SIZE = 16;
const SMALLEST_TEXT = 11; // pixels; a diagram that would shrink past this scrolls in its own box

const LIGHT = {
  ink: "#20242b", line: "#5a6270", paper: "#fdfcf9", border: "#1c6a4f",
  fills: ["#dcefe4", "#dde9f8", "#fbe7cf", "#ece0f3", "#f9dfdf", "#f1efcb"],
};
const DARK = {
  ink: "#e9e7e1", line: "#aab1bb", paper: "#181b1f", border: "#7fd0ac",
  fills: ["#1f4436", "#233c5c", "#573c1c", "#44305a", "#5a2c30", "#464420"],
};

function settings({ ink, line, paper, border, fills }) {
  const themeVariables = {
    darkMode: paper === DARK.paper, fontFamily: FONT, fontSize: `${FONT_SIZE}px`, background: paper,
    textColor: ink, titleColor: ink, lineColor: line, edgeLabelBackground: paper,
    primaryColor: fills[0], primaryTextColor: ink, primaryBorderColor: border,
    secondaryColor: fills[1], secondaryTextColor: ink, tertiaryColor: paper, tertiaryTextColor: ink,
    clusterBkg: paper, clusterBorder: line,
  };
  // Mermaid darkens the colours that it is given for a mind map, so those are set as CSS.
  const branches = Array.from({ length: 12 }, (_, n) => `
    .section-${n - 1} :is(rect, path, circle, polygon) { fill: ${fills[n % fills.length]}; stroke: ${line}; }
    .section-edge-${n - 1} { stroke: ${line}; stroke-width: 2px; }`);
  const themeCSS = `${branches.join("")}
    .mindmap-node.section-root :is(rect, path, circle, polygon) { fill: ${fills[0]}; stroke: ${border}; }
    .mindmap-node :is(text, span) { fill: ${ink} !important; color: ${ink} !important; }
    .mindmap-node line { stroke: none !important; }
    .labelBkg { background: ${paper}; }
    a[href] .nodeLabel p { text-decoration: underline; text-underline-offset: 0.15em; }
    a[href]:is(:hover, :focus-visible) .node :is(rect, path, circle, polygon) { stroke: ${ink}; stroke-width: 3px; }
    p { margin: 0; font: inherit; }`;
  return {
    startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true,
    theme: "base", fontFamily: FONT, themeVariables, themeCSS,
    flowchart: { nodeSpacing: 22, rankSpacing: 34, padding: 10, wrappingWidth: 170 },
  };
}

const diagrams = [...document.querySelectorAll("pre.diagram")].map((pre) => {
  const box = make("div", { className: "diagram-box", tabIndex: 0 });
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", pre.dataset.alt || "Diagram");
  return { source: pre.textContent, pre, box, drawings: new Map() };
});

// Even at its strict level Mermaid makes a link of `click node "address"`, after sanitizing the
// address. It writes the old xlink:href and no accessible name, which some screen readers cannot use.
function makeLinksAccessible(svg) {
  for (const link of svg.querySelectorAll("a[*|href]:has(.node)")) {
    link.setAttribute("href", link.href.baseVal);
    const label = link.cloneNode(true);
    for (const lineBreak of label.querySelectorAll("br")) lineBreak.replaceWith(" ");
    link.setAttribute("aria-label", label.textContent.trim());
  }
}

let drawn = 0;

async function draw(source) {
  try {
    // With no container given, Mermaid measures its text in <body>, so it works in a hidden tab too.
    const { svg: innerHTML } = await mermaid.render(`diagram-${drawn++}`, source);
    const svg = make("div", { innerHTML }).firstElementChild;
    svg.style.setProperty("--readable", `${(svg.viewBox.baseVal.width * SMALLEST_TEXT) / FONT_SIZE}px`);
    makeLinksAccessible(svg);
    return svg;
  } catch (error) {
    const textContent = `This diagram could not be drawn. ${error.message}\n\n${source}`;
    return make("pre", { className: "diagram-error", textContent });
  }
}

async function prepare(colours) {
  mermaid.initialize(settings(colours));
  for (const { source, drawings } of diagrams) {
    if (!drawings.has(colours)) drawings.set(colours, await draw(source));
  }
}

function show(colours) {
  for (const { pre, box, drawings } of diagrams.filter(({ drawings }) => drawings.has(colours))) {
    box.replaceChildren(drawings.get(colours));
    pre.replaceWith(box);
  }
}

const theme = () => (isDark() ? DARK : LIGHT);

async function update() {
  await prepare(theme());
  show(theme());
  await prepare(LIGHT); // for print, since printing does not wait for a drawing
}

// A post has the library already.
const library = window.mermaid?.render ?? readable.then(() => loadScript("mermaid/mermaid.min.js"));
await Promise.all([library, document.fonts.load(`${FONT_SIZE}px ${FONT}`)]);
mermaid.initialize(settings(theme()));
for (const { pre, source } of diagrams.filter(({ pre }) => pre.closest(".mind-map"))) {
  await (await import("./mind_map.js")).addTree(pre, source);
}
let updating = update();
onThemeChange(() => (updating = updating.then(update)));
addEventListener("beforeprint", () => show(LIGHT));
addEventListener("afterprint", () => show(theme()));
await updating;
