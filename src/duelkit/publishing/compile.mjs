// Compiles the Python files under a folder to bytecode, in place: node compile.mjs PYODIDE_FOLDER FOLDER
// Bytecode must be made by the Python that will run it, so this starts Pyodide to do so.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const MOUNT_POINT = "/sources";
// `optimize=2` drops docstrings, which makes the bytecode a tenth smaller.
const COMPILE_SCRIPT = `
import pathlib, py_compile
for path in pathlib.Path("${MOUNT_POINT}").rglob("*.py"):
    py_compile.compile(
        path,
        cfile=path.with_suffix(".pyc"),
        dfile=path.relative_to("${MOUNT_POINT}").as_posix(),
        doraise=True,
        optimize=2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    path.unlink()
`;

const [pyodideFolder, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(pyodideFolder, "pyodide.mjs")).href);
// Tracebacks keep their line numbers but not their columns, which would be a tenth of the download.
const python = await loadPyodide({ indexURL: pyodideFolder, env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS(MOUNT_POINT, folder);
python.runPython(COMPILE_SCRIPT);
