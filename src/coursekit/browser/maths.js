// Typesets the formulas that Quarto has not seen: those of imported posts.

import { loadScript, loadStyle } from "./page.js";

export async function typeset(root) {
  const formulas = [...root.querySelectorAll(".math")].filter((span) => !span.querySelector(".katex"));
  if (formulas.length === 0) return;
  await Promise.all([loadScript("katex/katex.min.js"), loadStyle("katex/katex.min.css")]);
  for (const span of formulas) {
    const displayMode = span.classList.contains("display");
    const options = { displayMode, throwOnError: false, errorColor: "inherit", strict: false, trust: false, maxSize: 20 };
    try {
      katex.render(span.textContent, span, options);
    } catch {
      // It is nested too deeply for KaTeX, so its TeX source stays.
    }
  }
}
