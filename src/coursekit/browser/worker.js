// One Python interpreter, off the page's thread so that the page can stop it. python.js sends it two
// messages: the downloaded files with the page's set-up cells, and later the one job to run.

const reportError = (kind) => (error) => postMessage({ kind, text: error.message ?? String(error) });

async function start({ files: { runtime, wheels, sources, runner }, setup }) {
  const load = (name) => import(URL.createObjectURL(runtime[name]));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  // Pyodide fetches its other files by address, and waits for ever if its WebAssembly cannot start.
  const [networkFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  self.fetch = async (address) => new Response(runtime[String(address).split("/").pop()]);
  WebAssembly.instantiateStreaming = (...parts) => instantiate(...parts).catch(reportError("failed"));
  const pyodide = await loadPyodide({ indexURL: `${location.origin}/`, createPyodideModule });
  self.fetch = networkFetch;

  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const wheel of wheels) pyodide.unpackArchive(await wheel.arrayBuffer(), "zip", { extractDir });
  for (const [path, source] of Object.entries(sources)) {
    const file = path.replace(/^src/, extractDir);
    pyodide.FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    pyodide.FS.writeFile(file, await source.text());
  }
  pyodide.setStdin({ error: true });
  const globals = pyodide.toPy({});
  pyodide.runPython(await runner.text(), { globals, filename: "runner.py" });
  return globals.get("Runner")(JSON.stringify(setup), (message) => postMessage(JSON.parse(message)));
}

onmessage = ({ data }) => {
  const started = start(data);
  started.catch(reportError("failed"));
  onmessage = ({ data: job }) => started
    .then((runner) => runner.run(JSON.stringify(job)))
    .then(() => postMessage({ kind: "done" }), reportError("crashed"));
};
