// A Python editor: a transparent textarea over a highlighted copy of its text. Undo, paste,
// screen readers and phone keyboards therefore work as they do in any form.

const INDENT = "    ";

/** Make an `.editor` element editable. Returns a function that sets its text. */
export function makeEditor(box, { onChange, onRun }) {
  const [input, copy, gutter] = ["textarea", ".editor-copy", ".editor-gutter"].map((s) => box.querySelector(s));
  let tabMovesFocus = true; // Tab indents only after the reader has typed or clicked here

  function paint() {
    const text = `${input.value}\n`;
    // Prism escapes the text. Without it the editor still works, in one colour.
    if (window.Prism?.languages?.python) copy.innerHTML = Prism.highlight(text, Prism.languages.python, "python");
    else copy.textContent = text;
    gutter.textContent = input.value.split("\n").map((_, index) => index + 1).join("\n");
    input.scrollTo(0, 0);
  }

  // execCommand is the only way to edit that the browser's own undo knows about.
  const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
  const lineStart = () => input.value.slice(0, input.selectionStart).lastIndexOf("\n") + 1;

  function shiftLines(dedent) {
    const { selectionStart: start, selectionEnd: end, value } = input;
    const from = lineStart();
    const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const before = value.slice(from, to);
    const after = dedent ? before.replace(/^( {1,4}|\t)/gm, "") : before.replace(/^/gm, INDENT);
    if (after === before) return;
    input.setSelectionRange(from, to);
    type(after);
    const moved = Math.max(from, end + after.length - before.length);
    input.setSelectionRange(start === end ? moved : from, moved);
  }

  /** The action for a key press, or undefined to keep the browser's default. */
  function actionOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    const caret = input.selectionStart === input.selectionEnd;
    const line = input.value.slice(lineStart(), input.selectionStart);
    if (key === "Enter" && (ctrlKey || metaKey)) return () => onRun(shiftKey);
    if (ctrlKey || metaKey || altKey) return;
    if (key === "Tab" && !tabMovesFocus) return () => (caret && !shiftKey ? type(INDENT) : shiftLines(shiftKey));
    if (key === "Enter") return () => type(`\n${line.match(/^\s*/)[0]}${/^[^#]*:\s*(#.*)?$/.test(line) ? INDENT : ""}`);
    if (key === "Backspace" && caret && /^( {4})+$/.test(line)) return () => shiftLines(true);
  }

  input.addEventListener("keydown", (event) => {
    const action = !event.isComposing && actionOf(event);
    if (!["Shift", "Tab"].includes(event.key)) tabMovesFocus = event.key === "Escape";
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // Someone who is only tabbing down the page passes through, and leaves the code as it was.
  input.addEventListener("blur", () => (tabMovesFocus = true));
  input.addEventListener("pointerdown", () => (tabMovesFocus = false));
  input.addEventListener("input", () => {
    tabMovesFocus = false;
    paint();
    onChange(input.value);
  });

  return (text) => {
    input.value = text;
    paint();
  };
}
