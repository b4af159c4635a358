/** How long the server has for its half of the close handshake. */
const CLOSE_TIMEOUT_MS = 1000;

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
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  // Waiting for a dead server's half of the close handshake would keep Node running.
  const abort = () => (socket.terminate ? socket.terminate() : socket.close());
  const close = () => {
    if (socket.terminate && socket.readyState === Socket.OPEN) timer = setTimeout(abort, CLOSE_TIMEOUT_MS);
    socket.close();
  };
  socket.binaryType = "arraybuffer";
  signal.addEventListener("abort", abort);
  return new Promise((resolve, reject) => {
    // Node's own WebSocket has only an error event for a refused connection. A browser's events never give the cause.
    socket.onerror = socket.onclose = (/** @type {Event & {message?: string}} */ { message }) => {
      reject(new Error(`the server at ${server.host} does not answer${message ? `: ${message}` : ", or does not list this page's origin"}`));
    };
    socket.onopen = () => {
      socket.onmessage = (message) => reader.received(new Uint8Array(message.data));
      socket.onclose = (event) => {
        clearTimeout(timer);
        reader.ended(event.wasClean ? "" : "the connection was cut");
      };
      resolve({ send: (bytes) => socket.readyState === Socket.OPEN && socket.send(bytes), close, abort });
    };
  });
}
