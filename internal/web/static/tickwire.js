// Tickwire for pages that draw with an engine of their own. tickwire.d.ts describes it.

import { join } from "./core/client.js";

export { TickwireError } from "./core/error.js";

/** @type {typeof import("./tickwire.js").connect} */
export function connect(options = {}) {
  return join(options);
}
