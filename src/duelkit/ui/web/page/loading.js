// Fetches the game, with a progress bar, and starts Python.
/** @import { Site } from "./types.js" */
import { byId } from "./dom.js";

export class MissingFile extends Error {}

/**
 * @param {Site} site
 * @returns {Record<keyof Site["files"], Promise<Blob>>}
 */
export function download(site) {
  const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
  bar.max = 1.15 * Object.values(site.files).reduce((sum, [, size]) => sum + size, 0); // the rest is for starting up
  bar.value = 0;

  /** @param {[string, number]} file */
  async function get([address, size]) {
    const parts = [];
    try {
      const response = await fetch(address);
      const reader = response.ok ? response.body?.getReader() : null;
      for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
        parts.push(part.value);
        bar.value += part.value.length;
      }
    } catch {
      // It comes up short, below.
    }
    const blob = new Blob(parts);
    if (blob.size !== size) throw new MissingFile(address);
    return address.endsWith(".dat")
      ? new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob()
      : blob;
  }

  const pending = Object.entries(site.files).map(([name, file]) => [name, get(file)]);
  return Object.fromEntries(pending);
}

/**
 * An archive is a line of JSON that lists paths and sizes, and then the files, end to end.
 * @param {any} files Pyodide's file system
 * @param {Blob} archive
 */
async function unpack(files, archive) {
  const bytes = new Uint8Array(await archive.arrayBuffer());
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
  const stdLibURL = URL.createObjectURL(await files.stdlib);
  const python = await loadPyodide({
    indexURL: folder,
    stdLibURL,
    createPyodideModule,
    lockFileContents: { info: site.lockInfo, packages: {} },
    env: { DUELKIT_HOME: "/browser", PYDANTIC_DISABLE_PLUGINS: "__all__", PYTHONDONTWRITEBYTECODE: "1" },
  });
  window.fetch = realFetch;
  URL.revokeObjectURL(stdLibURL);
  await unpack(python.FS, await files.libraries);
  await unpack(python.FS, await files.game);
  python.runPython("import gc, sys; gc.disable(); sys.path.insert(0, '/code')"); // start-up makes no garbage
  return { python, module: python.pyimport("duelkit.ui.web.host") };
}
