/**
 * @param {URL} server
 * @param {import("./dial.js").Reader} reader
 * @param {AbortSignal} signal
 * @returns {Promise<import("./dial.js").Socket>}
 */
export async function openWebSocket(server, reader, signal) {
  // @ts-expect-error Node 20 has no WebSocket of its own, and the types of ws need Node's.
  const Socket = globalThis.WebSocket ?? (await import("ws")).default;
  signal.throwIfAborted();
  /** @type {WebSocket & {terminate?: () => void}} */
  const socket = new Socket(`${server.protocol === "https:" ? "wss" : "ws"}://${server.host}/play`);
  const close = () => socket.close();
  // Waiting for a dead server's half of the close handshake would keep Node running.
  const abort = () => (socket.terminate ? socket.terminate() : close());
  socket.binaryType = "arraybuffer";
  signal.addEventListener("abort", abort);
  return new Promise((resolve, reject) => {
    // Node's own WebSocket has only an error event for a refused connection.
    socket.onerror = socket.onclose = () => reject(new Error(`the server at ${server.host} does not answer, or does not list this page's origin`));
    socket.onopen = () => {
      socket.onmessage = (message) => reader.received(new Uint8Array(message.data));
      socket.onclose = (event) => reader.ended(event.wasClean ? "" : "the connection was cut");
      resolve({ send: (bytes) => socket.readyState === Socket.OPEN && socket.send(bytes), close, abort });
    };
  });
}
