// Fetches the game, with a progress bar, and starts Python.
/** @import { Site } from "./types.js" */
import { byId } from "./dom.js";

export class MissingFile extends Error {}

/**
 * @param {Site} site
 * @returns {Record<keyof Site["files"], Promise<ArrayBuffer>>}
 */
export function download(site) {
  const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
  bar.max = 1.15 * Object.values(site.files).reduce((sum, [, size]) => sum + size, 0); // the rest is for starting up
  bar.value = 0;
  const worker = new Worker(new URL("fetch-worker.js", import.meta.url), { type: "module" });

  /** @param {[string, number]} file */
  const get = ([address, size]) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        if (typeof data === "number") bar.value += data;
        else if (data) resolve(data);
        else reject(new MissingFile(address));
      };
      worker.addEventListener("error", () => reject(new MissingFile("fetch-worker.js")));
      worker.postMessage({ url: new URL(address, location.href).href, size }, [port2]);
    });

  const files = Object.fromEntries(Object.entries(site.files).map(([name, file]) => [name, get(file)]));
  Promise.allSettled(Object.values(files)).then(() => worker.terminate());
  return /** @type {any} */ (files);
}

/**
 * An archive is a line of JSON that lists paths and sizes, and then the files, end to end.
 * @param {any} files Pyodide's file system
 * @param {ArrayBuffer} archive
 */
function unpack(files, archive) {
  const bytes = new Uint8Array(archive);
  let at = bytes.indexOf(10) + 1;
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) files.mkdirTree(folder);
    folders.add(folder);
    files.writeFile(path, bytes.subarray(at, at + size), { canOwn: true });
    at += size;
  }
}

/**
 * Gives the module `duelkit.ui.web.host`.
 * @param {Site} site
 * @param {ReturnType<typeof download>} files
 */
export async function startPython(site, files) {
  const folder = new URL(site.runtime, location.href).href;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) =>
      import(folder + name).catch(() => Promise.reject(new MissingFile(name))),
    ),
  );
  const wasm = await files.wasm;
  // Pyodide fetches this file by itself, with no progress, and never settles if that fails.
  const realFetch = window.fetch;
  window.fetch = (address, options) =>
    String(address).endsWith("pyodide.asm.wasm")
      ? Promise.resolve(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }))
      : realFetch(address, options);
  const stdLibURL = URL.createObjectURL(new Blob([await files.stdlib]));
  const python = await loadPyodide({
    indexURL: folder,
    stdLibURL,
    createPyodideModule,
    lockFileContents: { info: site.lockInfo, packages: {} },
    env: { DUELKIT_HOME: "/browser", PYDANTIC_DISABLE_PLUGINS: "__all__", PYTHONDONTWRITEBYTECODE: "1" },
  });
  window.fetch = realFetch;
  URL.revokeObjectURL(stdLibURL);
  unpack(python.FS, await files.libraries);
  unpack(python.FS, await files.game);
  python.runPython("import gc, sys; gc.disable(); sys.path.insert(0, '/code')"); // start-up makes no garbage
  return { python, module: python.pyimport("duelkit.ui.web.host") };
}
