// Copies the installed course's theme and engine to _course/, then hands Quarto that engine.

import { fileURLToPath } from "node:url";

const python = Deno.env.get("QUARTO_PYTHON") ?? "python";
const args = ["-m", "coursekit.posts.kit", fileURLToPath(new URL(".", import.meta.url))];
if (!new Deno.Command(python, { args, stderr: "inherit" }).outputSync().success) {
  throw new Error(`${python} could not run coursekit. Is the course's environment active?`);
}

export default (await import(new URL("_course/engine.js", import.meta.url).href)).default;
