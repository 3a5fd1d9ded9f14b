// Runs a Python script in Pyodide, with a folder of this machine at /work: node compile.mjs PYODIDE FOLDER SCRIPT
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder, script] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
// Tracebacks keep their lines; the columns would be a tenth of the download.
const python = await loadPyodide({ indexURL: runtime, env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/work", folder);
python.runPython(script);
