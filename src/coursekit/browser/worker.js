// One Python interpreter, off the page's thread so that the page can stop it. python.js sends it two
// messages: the downloaded files with the page's set-up cells, and later the one job to run.

const postError = (kind) => (error) => postMessage({ kind, text: error.message ?? String(error) });

async function start({ files: { runtime, module, wheels, sources, runner, bytecode, compiled }, setup }) {
  const load = (name) => import(URL.createObjectURL(runtime[name]));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  // Pyodide has no option to take its other files, or its compiled WebAssembly, from memory.
  // It also waits for ever if the WebAssembly cannot start.
  const networkFetch = fetch;
  self.fetch = async (address) => new Response(runtime[String(address).split("/").pop()]);
  WebAssembly.instantiateStreaming = (_, imports) =>
    WebAssembly.instantiate(module, imports).then((instance) => ({ module, instance }), postError("failed"));
  const pyodide = await loadPyodide({ indexURL: `${location.origin}/`, createPyodideModule });
  self.fetch = networkFetch;

  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of compiled ? [...wheels, compiled] : wheels) pyodide.unpackArchive(await archive.arrayBuffer(), "zip", { extractDir });
  for (const [path, source] of Object.entries(sources)) {
    const file = path.replace(/^src/, extractDir);
    pyodide.FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    pyodide.FS.writeFile(file, await source.text());
  }
  pyodide.setStdin({ error: true });
  pyodide.pyimport("sys").dont_write_bytecode = false;

  async function execute(file) {
    const globals = pyodide.toPy({});
    pyodide.runPython(await file.text(), { globals });
    return globals;
  }

  const ready = (await execute(runner)).get("Runner")(JSON.stringify(setup), (message) => postMessage(JSON.parse(message)));
  if (!compiled) {
    const archives = await execute(bytecode);
    const [stdlib, packages] = ["standard_library", "packages"].map((name) => new Blob([archives.get(name)().toJs()]));
    postMessage({ kind: "compiled", stdlib, packages });
  }
  return ready;
}

onmessage = ({ data }) => {
  const started = start(data);
  started.catch(postError("failed"));
  onmessage = ({ data: job }) => started
    .then((runner) => runner.run(JSON.stringify(job)))
    .then(() => postMessage({ kind: "done" }), postError("crashed"));
};
