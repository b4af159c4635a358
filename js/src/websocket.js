/**
 * @param {URL} server
 * @param {import("./dial.js").Reader} reader
 * @param {AbortSignal} signal
 * @returns {Promise<import("./dial.js").Socket>}
 */
export function openWebSocket(server, reader, signal) {
  signal.throwIfAborted();
  const socket = new WebSocket(`${server.protocol === "https:" ? "wss" : "ws"}://${server.host}/play`);
  const close = () => socket.close();
  socket.binaryType = "arraybuffer";
  signal.addEventListener("abort", close);
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error(`the server at ${server.host} does not answer, or does not list this page's origin`));
    socket.onopen = () => {
      socket.onmessage = (message) => reader.received(new Uint8Array(message.data));
      socket.onclose = (event) => reader.ended(event.wasClean ? "" : "the connection was cut");
      resolve({ send: (bytes) => socket.readyState === WebSocket.OPEN && socket.send(bytes), close, abort: close });
    };
  });
}
