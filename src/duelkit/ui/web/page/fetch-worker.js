// Fetches and inflates the game's large files, off the main thread. `loading.js` is the other end.
// Each request brings a port of its own. On it, this reports each chunk that arrives, and then success or failure.

/**
 * Returns the inflated content of a file, and throws if that does not arrive whole.
 * @param {string} url
 * @param {number} expectedBytes its size before it is inflated
 * @param {(bytes: number) => void} onChunk
 */
async function fetchAndInflate(url, expectedBytes, onChunk) {
  let receivedBytes = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      receivedBytes += chunk.length;
      onChunk(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const response = await fetch(url);
  const inflated = response.body?.pipeThrough(counter).pipeThrough(new DecompressionStream("deflate"));
  const content = await new Response(inflated).arrayBuffer();
  if (receivedBytes !== expectedBytes) throw new Error(`${url} is not of the expected size`);
  return content;
}

addEventListener("message", async (event) => {
  const { url, size } = event.data;
  const [port] = event.ports;
  try {
    const content = await fetchAndInflate(url, size, (bytes) => port.postMessage({ type: "progress", bytes }));
    port.postMessage({ type: "done", content }, [content]);
  } catch {
    port.postMessage({ type: "failed" });
  }
});
