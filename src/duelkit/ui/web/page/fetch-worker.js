// Fetches and inflates the game's large files, off the main thread. `loading.js` is the other end.
// On each file's port it sends the size of each piece that arrives, and then the content, or null if it came up short.

addEventListener("message", async ({ data: { url, size }, ports: [port] }) => {
  let arrived = 0;
  const counter = new TransformStream({
    transform(piece, onward) {
      arrived += piece.length;
      port.postMessage(piece.length);
      onward.enqueue(piece);
    },
  });
  try {
    const { body } = await fetch(url);
    const inflated = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("deflate"));
    const content = await new Response(inflated).arrayBuffer();
    port.postMessage(arrived === size ? content : null, [content]);
  } catch {
    port.postMessage(null);
  }
});
