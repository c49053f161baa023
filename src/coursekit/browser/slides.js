// Finishes a deck: scales each slide to fit, and makes its notes readable in the speaker view.

import "./punctuation.js"; // which waits for the page to load, and can change where lines break

const SMALLEST_PICTURE = 260; // pixels; past this, the whole slide shrinks
const SMALLEST_ZOOM = 0.5;

/** Pictures take the height that is left. If that is not enough, everything shrinks. */
function fit(content) {
  const slide = content.parentElement;
  if (!slide.offsetHeight) return; // reveal.js has hidden it
  const scale = slide.getBoundingClientRect().height / slide.offsetHeight;
  const excess = () => content.getBoundingClientRect().height / scale - slide.offsetHeight;
  const boxes = [content, ...content.querySelectorAll(".katex-display, .cell-output-display, pre")];
  const tooWide = () => boxes.some((box) => box.scrollWidth > box.clientWidth + 2) || tagCollides(content);

  content.style.zoom = 1;
  let picture = slide.offsetHeight;
  content.style.setProperty("--picture", `${picture}px`);
  while (content.querySelector(".slide-figure") && excess() > 0 && picture > SMALLEST_PICTURE) {
    content.style.setProperty("--picture", `${(picture -= 10)}px`);
  }
  for (let zoom = 0.98; zoom >= SMALLEST_ZOOM && (excess() > 1 || tooWide()); zoom -= 0.02) {
    content.style.zoom = zoom;
  }
}

/** Whether an equation's number overlaps the equation, as KaTeX allows when it is long. */
function tagCollides(content) {
  return [...content.querySelectorAll(".slide-item .katex-html > .katex-tag")].some(
    (tag) => tag.previousElementSibling?.getBoundingClientRect().right > tag.getBoundingClientRect().left,
  );
}

// reveal.js forbids pinching to zoom.
document.querySelector("meta[name=viewport]").content = "width=device-width, initial-scale=1";

// The speaker view is another window, with none of our style sheets and no lazy loading.
for (const formula of document.querySelectorAll(".notes .katex")) {
  formula.replaceWith(formula.querySelector("math"));
}
for (const image of document.querySelectorAll(".notes img")) {
  image.src = new URL(image.dataset.src ?? image.src, location.href);
  image.style.cssText = "max-width: 100%; height: auto";
}

// Slides appear, and fonts, pictures and diagrams arrive, at any time.
const resized = new ResizeObserver((entries) => {
  requestAnimationFrame(() => entries.forEach(({ target }) => fit(target)));
});
for (const content of document.querySelectorAll(".slide-content")) resized.observe(content);
Reveal.on("slidechanged", ({ currentSlide }) => fit(currentSlide.querySelector(".slide-content")));
document.documentElement.dataset.deck = "ready";
