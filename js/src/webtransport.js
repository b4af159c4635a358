import { messageOf } from "./error.js";

/** A network that drops UDP gives no sign, so WebSocket gets its turn after this long. */
const OPEN_TIMEOUT_MS = 2000;
/** How long the server has to read the last bytes. */
const CLOSE_TIMEOUT_MS = 1000;
/** The server hears of a stream only once that carries something. */
const OPENER = Uint8Array.of(0);
/** How many datagrams may wait in each direction. By default a browser keeps only one. */
const MAX_WAITING_DATAGRAMS = 32;
/** How long the hashes that came with this module are trusted. */
const FRESH_MS = 2000;

/** @typedef {{webTransport: boolean, certificateHashes: string[]}} ConnectInfo */

/** A server puts its answer to /connect at the head of the /tickwire.js that it serves. */
let servedInfo = /** @type {{connectInfo?: ConnectInfo}} */ (import.meta).connectInfo;
const importedAt = Date.now();

const ignore = () => {};

/**
 * @param {URL} server
 * @param {import("./dial.js").Reader} reader
 * @param {AbortSignal} signal
 * @returns {Promise<import("./dial.js").Socket>}
 */
export async function openWebTransport(server, reader, signal) {
  const session = await startSession(server, signal);
  const abort = () => session.close();
  const timeout = setTimeout(abort, OPEN_TIMEOUT_MS);
  signal.addEventListener("abort", abort);
  session.closed.catch(ignore); // the stream fails too
  try {
    await session.ready;
    const stream = await session.createBidirectionalStream();
    const writer = stream.writable.getWriter();
    await writer.write(OPENER);
    setTimeout(() => readAll(stream.readable, reader).finally(abort));
    return {
      ...openDatagrams(session.datagrams, reader),
      send: (bytes) => void writer.write(bytes).catch(ignore),
      close: () => {
        writer.close().catch(ignore);
        setTimeout(abort, CLOSE_TIMEOUT_MS);
      },
      abort,
    };
  } catch (thrown) {
    abort();
    throw new Error(`WebTransport does not reach ${server.host}: ${messageOf(thrown)}`, { cause: thrown });
  } finally {
    clearTimeout(timeout);
  }
}

/**
 * @param {WebTransportDatagramDuplexStream & {createWritable?: () => WritableStream}} datagrams
 * @param {import("./dial.js").Reader} reader
 * @returns {Pick<import("./dial.js").Socket, "sendDatagram" | "maxDatagram">}
 */
function openDatagrams(datagrams, reader) {
  datagrams.incomingHighWaterMark = datagrams.outgoingHighWaterMark = MAX_WAITING_DATAGRAMS;
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter(); // the standard has replaced writable
  setTimeout(() => forEachChunk(datagrams.readable, reader.receivedDatagram).catch(ignore)); // the stream fails too
  return {
    sendDatagram: (bytes) => {
      if ((writer.desiredSize ?? 0) > -MAX_WAITING_DATAGRAMS) writer.write(bytes).catch(ignore);
    },
    maxDatagram: () => datagrams.maxDatagramSize,
  };
}

/**
 * Asks for the certificate's hashes each time, since a self-signed server renews it. Only a dial that follows the
 * import at once uses those that came with this module.
 * @param {URL} server
 * @param {AbortSignal} signal
 * @returns {Promise<ConnectInfo>}
 */
async function connectInfoOf(server, signal) {
  const info = servedInfo;
  servedInfo = undefined;
  if (info && Date.now() < importedAt + FRESH_MS && server.host === new URL(import.meta.url).host) return info;
  const response = await fetch(new URL("/connect", server), { signal });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @param {URL} server
 * @param {AbortSignal} signal
 */
async function startSession(server, signal) {
  const { webTransport, certificateHashes } = await connectInfoOf(server, signal);
  if (!webTransport) throw new Error(`the server at ${server.host} has no WebTransport`);
  if (certificateHashes.length === 0) return new WebTransport(`https://${server.host}/play`);

  // A browser tries "localhost" over IPv6 alone, where the server does not listen by default.
  const host = server.hostname === "localhost" ? "127.0.0.1" : server.hostname;
  return new WebTransport(`https://${host}:${portOf(server)}/play`, {
    serverCertificateHashes: certificateHashes.map((hash) => ({ algorithm: "sha-256", value: Uint8Array.from(atob(hash), (c) => c.charCodeAt(0)) })),
  });
}

/**
 * @param {URL} server
 * @returns {string}
 */
export function portOf(server) {
  return server.port || (server.protocol === "https:" ? "443" : "80");
}

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @param {import("./dial.js").Reader} reader
 */
async function readAll(stream, reader) {
  try {
    await forEachChunk(stream, reader.received);
    reader.ended("");
  } catch (thrown) {
    reader.ended(`the connection was cut: ${messageOf(thrown)}`);
  }
}

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @param {(bytes: Uint8Array) => void} take
 */
async function forEachChunk(stream, take) {
  const chunks = stream.getReader();
  for (let chunk = await chunks.read(); !chunk.done; chunk = await chunks.read()) take(chunk.value);
}
