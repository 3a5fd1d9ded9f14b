// Downloads the game behind a progress bar, and starts Python.
/** @import { Download, DownloadName, FetchReport, SiteConfig } from "./types.js" */
import { byId } from "./dom.js";

/** @typedef {Record<DownloadName, Promise<ArrayBuffer>>} Downloads each large file's inflated content, once it comes */

/**
 * The part of Pyodide's file system that is used here.
 * @typedef {object} FileSystem
 * @property {(folder: string) => void} mkdirTree
 * @property {(path: string, content: Uint8Array, options: { canOwn: boolean }) => void} writeFile
 */

const START_UP_SHARE = 0.15; // the progress bar is this much longer than the download, to stand for starting Python
const NEWLINE = 10;
const PYTHON_ENVIRONMENT = {
  DUELKIT_HOME: "/browser",
  PYDANTIC_DISABLE_PLUGINS: "__all__",
  PYTHONDONTWRITEBYTECODE: "1",
};

/** A file of the site did not arrive. The message is the file's name. */
export class MissingFile extends Error {}

/**
 * Has the worker fetch one file, and moves the progress bar as that arrives.
 * @param {Worker} worker
 * @param {Download} file
 * @param {HTMLProgressElement} progressBar
 * @returns {Promise<ArrayBuffer>}
 */
function downloadFile(worker, { path, size }, progressBar) {
  return new Promise((resolve, reject) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = (/** @type {MessageEvent<FetchReport>} */ { data: report }) => {
      if (report.type === "progress") progressBar.value += report.bytes;
      else if (report.type === "done") resolve(report.content);
      else reject(new MissingFile(path));
    };
    worker.addEventListener("error", () => reject(new MissingFile("fetch-worker.js")));
    worker.postMessage({ url: new URL(path, location.href).href, size }, [channel.port2]);
  });
}

/**
 * Starts to download all of the site's large files at once.
 * @param {SiteConfig} config
 * @returns {Downloads}
 */
export function startDownloads(config) {
  const totalBytes = Object.values(config.downloads).reduce((sum, file) => sum + file.size, 0);
  const progressBar = /** @type {HTMLProgressElement} */ (byId("progress"));
  progressBar.max = totalBytes * (1 + START_UP_SHARE);
  progressBar.value = 0;

  const worker = new Worker(new URL("fetch-worker.js", import.meta.url), { type: "module" });
  /** @type {Record<string, Promise<ArrayBuffer>>} */
  const downloads = {};
  for (const [name, file] of Object.entries(config.downloads)) {
    downloads[name] = downloadFile(worker, file, progressBar);
  }
  Promise.allSettled(Object.values(downloads)).then(() => worker.terminate());
  return /** @type {Downloads} */ (downloads);
}

/**
 * Writes an archive's files into Python's file system. The archive, made by `publishing/archives.py`, is a line of
 * JSON that lists each path and size, followed by the files' contents, end to end.
 * @param {ArrayBuffer} archive
 * @param {FileSystem} fileSystem
 */
function unpackArchive(archive, fileSystem) {
  const bytes = new Uint8Array(archive);
  const listingLength = bytes.indexOf(NEWLINE) + 1;
  /** @type {[path: string, size: number][]} */
  const listing = JSON.parse(new TextDecoder().decode(bytes.subarray(0, listingLength)));
  const createdFolders = new Set();
  let offset = listingLength;
  for (const [path, size] of listing) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!createdFolders.has(folder)) {
      fileSystem.mkdirTree(folder);
      createdFolders.add(folder);
    }
    fileSystem.writeFile(path, bytes.subarray(offset, offset + size), { canOwn: true }); // so it is not copied
    offset += size;
  }
}

/**
 * Imports one of Pyodide's modules, and throws `MissingFile` if that fails.
 * @param {string} folderUrl
 * @param {string} name
 */
async function importPyodideModule(folderUrl, name) {
  try {
    return await import(folderUrl + name);
  } catch {
    throw new MissingFile(name);
  }
}

/**
 * Makes `fetch` answer a request for Pyodide's WebAssembly with our own copy, and returns a function that undoes that.
 * Pyodide would otherwise fetch the file by itself, with no progress to show, and would hang for ever if that failed.
 * @param {ArrayBuffer} wasm
 */
function interceptWasmFetch(wasm) {
  const realFetch = window.fetch;
  window.fetch = async (resource, options) => {
    if (!String(resource).endsWith("pyodide.asm.wasm")) return realFetch(resource, options);
    return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  };
  return () => {
    window.fetch = realFetch;
  };
}

/**
 * Starts Pyodide, and gives it the libraries and the game, each as soon as it has arrived.
 * Returns Pyodide itself, and the Python module `duelkit.ui.web.host`.
 * @param {SiteConfig} config
 * @param {Downloads} downloads
 */
export async function startPython(config, downloads) {
  const folderUrl = new URL(config.pyodideFolder, location.href).href;
  const [loader, emscriptenModule] = await Promise.all([
    importPyodideModule(folderUrl, "pyodide.js"),
    importPyodideModule(folderUrl, "pyodide.asm.js"),
  ]);
  const restoreFetch = interceptWasmFetch(await downloads.wasm);
  const stdLibURL = URL.createObjectURL(new Blob([await downloads.stdlib]));
  const python = await loader.loadPyodide({
    indexURL: folderUrl,
    stdLibURL,
    createPyodideModule: emscriptenModule.default,
    lockFileContents: { info: config.pyodideLockInfo, packages: {} },
    env: PYTHON_ENVIRONMENT,
  });
  restoreFetch();
  URL.revokeObjectURL(stdLibURL);

  unpackArchive(await downloads.libraries, python.FS);
  unpackArchive(await downloads.game, python.FS);
  // Starting up makes no garbage, so collecting would only waste time. `Host` turns the collector on again.
  python.runPython("import gc, sys; gc.disable(); sys.path.insert(0, '/code')");
  return { python, hostModule: python.pyimport("duelkit.ui.web.host") };
}
