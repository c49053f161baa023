// Runs exercises in Python. Every run has a worker of its own (worker.js), so that nothing one run
// does to a module, a setting or a file can reach the next. Nothing is fetched before the first run.

import { asset } from "./page.js";

const RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];

/** Fetches all that a worker needs. `files` is a promise of it, which every worker reuses. */
class Download {
  controller = new AbortController();
  listeners = new Set();
  bytes = 0;

  constructor(modules) {
    this.files = this.fetchAll(modules);
  }

  async fetchAll(modules) {
    const byName = async (names, get) => Object.fromEntries(await Promise.all(names.map(async (name) => [name, await get(name)])));
    const library = (name) => this.fetch(`pyodide/${name}`);
    const ours = (path) => this.fetch(path, "no-cache"); // these change whenever the site does
    const [runtime, wheels, sources, runner, bytecode, worker] = await Promise.all([
      byName(RUNTIME, library),
      ours("pyodide/wheels.json").then(async (list) => Promise.all(JSON.parse(await list.text()).map(library))),
      byName(modules, (path) => ours(`../${path}`)),
      ...["runner.py", "bytecode.py", "worker.js"].map((name) => ours(`course/${name}`)),
    ]);
    const module = await WebAssembly.compile(await runtime["pyodide.asm.wasm"].arrayBuffer());
    this.finished = true;
    return { runtime, module, wheels, sources, runner, bytecode, worker: URL.createObjectURL(worker) };
  }

  async fetch(path, cache) {
    const response = await fetch(asset(path), { cache, signal: this.controller.signal });
    if (!response.ok) throw new Error(`${path.split("/").pop()}: error ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), []];
    for (let chunk; !(chunk = await reader.read()).done; ) {
      chunks.push(chunk.value);
      this.bytes += chunk.value.length;
      for (const listener of this.listeners) listener({ kind: "loading", bytes: this.bytes });
    }
    // Browsers refuse a module of the wrong MIME type, and stock nginx does not know .mjs.
    return new Blob(chunks, { type: /\.m?js$/.test(path) ? "text/javascript" : "" });
  }
}

/** A worker that starts Python and runs the page's set-up cells at once, and then takes one job. */
class Interpreter {
  constructor(files, setup) {
    this.worker = new Worker(files.worker, { type: "module" });
    this.ended = new Promise((end) => {
      this.worker.onmessage = ({ data }) => {
        if (data.kind === "compiled") [files.runtime["python_stdlib.zip"], files.compiled] = [data.stdlib, data.packages];
        else if (["done", "failed", "crashed"].includes(data.kind)) end(data);
        else this.onMessage(data);
      };
      this.worker.onerror = (event) => {
        event.preventDefault();
        end({ kind: "failed", text: event.message ?? "the worker did not start" });
      };
    });
    this.worker.postMessage({ files, setup });
  }

  run(job, onMessage) {
    this.onMessage = onMessage;
    this.worker.postMessage(job);
    return this.ended;
  }

  close() {
    this.worker.onmessage = null;
    this.worker.terminate();
  }
}

let download;
let spare; // started ahead of the next run, which then need not wait for Python to start

/**
 * Run a job in a new interpreter, and pass its messages to `onMessage`. Returns the last message:
 * "done", "stopped" (by `signal`), "failed" (Python did not load) or "crashed".
 */
export async function runPython({ modules, setup }, job, onMessage, signal) {
  const stopped = new Promise((end) => signal.addEventListener("abort", () => end({ kind: "stopped" })));
  const shared = (download ??= new Download(modules));
  shared.listeners.add(onMessage);
  let interpreter;

  async function start() {
    const files = await shared.files;
    if (signal.aborted) return stopped;
    interpreter = spare ?? new Interpreter(files, setup);
    spare = undefined;
    onMessage({ kind: "starting" });
    return interpreter.run(job, (message) => {
      spare ??= new Interpreter(files, setup); // only now, so that the two do not start at once
      onMessage(message);
    });
  }

  const last = await Promise.race([stopped, start().catch((error) => ({ kind: "failed", text: error.message }))]);
  interpreter?.close();
  shared.listeners.delete(onMessage);
  if (download === shared && (last.kind === "failed" || !(shared.finished || shared.listeners.size))) {
    shared.controller.abort();
    download = undefined; // so that the next run tries again
  }
  return last;
}
