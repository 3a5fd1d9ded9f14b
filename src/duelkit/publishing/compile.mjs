// Runs a Python script in Pyodide, with a folder of this machine at /work: node compile.mjs PYODIDE FOLDER SCRIPT
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder, script] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const python = await loadPyodide({ indexURL: runtime });
python.mountNodeFS("/work", folder);
python.runPython(script);
