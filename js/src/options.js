import { Writer } from "./bytes.js";
import { TickwireError, messageOf } from "./error.js";
import { nearest } from "./nearest.js";
import { TOKEN_NEEDS_HTTPS, isSafeForToken } from "./secrecy.js";
import { writeValue } from "./values.js";

const MAX_HELLO_BYTES = 32 * 1024;
const KEYS = ["server", "room", "name", "token", "options", "transport", "keepSeat"];

/**
 * Fills in the defaults of `connect`, or throws a TickwireError that names what is wrong.
 * @param {import("./tickwire.js").ConnectOptions} given
 */
export function checkOptions(given) {
  checkKeys(given);
  const { server, room, name, token, options = null, transport, keepSeat = false } = given;
  if (typeof keepSeat !== "boolean") throw new TickwireError("failed", `keepSeat must be true or false, not a value of type ${typeof keepSeat}`);
  const texts = { room: room || "main", name: name ?? "", token: token ?? "" };
  for (const [key, value] of Object.entries(texts)) {
    if (typeof value !== "string") throw new TickwireError("failed", `the ${key} must be a string, not a value of type ${typeof value}`);
  }
  if (transport !== undefined && transport !== "websocket" && transport !== "webtransport") {
    throw new TickwireError("failed", `the transport must be "webtransport" or "websocket", not "${transport}"`);
  }
  if (transport === "webtransport" && typeof WebTransport === "undefined") throw new TickwireError("failed", "there is no WebTransport here");
  const url = serverURL(server);
  if (token && !isSafeForToken(url)) throw new TickwireError("sign-in", TOKEN_NEEDS_HTTPS);
  const joinOptions = encodeOptions(options);
  if (new Writer().text(texts.name).text(texts.token).finish().length + joinOptions.length > MAX_HELLO_BYTES) {
    throw new TickwireError("failed", "the name, the token and the options are longer than 32 KiB together");
  }
  return { ...texts, server: url, joinOptions, transport, keepSeat };
}

/**
 * Refuses a misspelt option. Other keys pass, since a page may hand over an object with settings of its own.
 * @param {unknown} given
 */
function checkKeys(given) {
  if (typeof given !== "object" || given === null || given instanceof URL) {
    throw new TickwireError("failed", 'connect takes an object, such as { server: "http://127.0.0.1:4433" }');
  }
  const absent = KEYS.filter((key) => !(key in given));
  for (const key of Object.keys(given)) {
    const meant = !KEYS.includes(key) && nearest(key, absent);
    if (meant) throw new TickwireError("failed", `connect has no option "${key}" (did you mean "${meant}"?)`);
  }
}

/** @param {string | URL | undefined} server */
function serverURL(server) {
  const own = /^https?:/.test(import.meta.url) ? import.meta.url : undefined;
  let url;
  try {
    url = new URL(server ?? "", own);
  } catch {
    throw new TickwireError("failed", 'connect needs the link of a server, as in connect({ server: "http://127.0.0.1:4433" })');
  }
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new TickwireError("failed", `the server's link must start with http:// or https://, not ${url.protocol}//`);
  }
  return url;
}

/** @param {import("./tickwire.js").Value} options */
function encodeOptions(options) {
  const writer = new Writer();
  try {
    writeValue(writer, options);
  } catch (thrown) {
    throw new TickwireError("failed", `the options cannot be sent: ${messageOf(thrown)}`);
  }
  return writer.finish();
}
