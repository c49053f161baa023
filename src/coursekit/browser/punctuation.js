// Keeps punctuation on the line of the formula before it, since a browser may break between them.

import { loaded } from "./page.js";

await loaded;

for (const formula of document.querySelectorAll(".math.inline:has(.katex)")) {
  const after = formula.nextSibling;
  const marks = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[,.;:?!)]+/);
  if (!marks) continue;
  after.splitText(marks[0].length);
  const together = document.createElement("span");
  together.style.whiteSpace = "nowrap";
  formula.before(together);
  together.append(formula, after);
  // The formula itself may still break after an operator.
  for (const piece of formula.querySelectorAll(".katex-html > * + *")) piece.before(document.createElement("wbr"));
}
