// Tickwire for pages that draw with an engine of their own. tickwire.d.ts describes it.

import { join } from "./client.js";

export { TickwireError } from "./error.js";

/** @type {typeof import("./tickwire.js").connect} */
export function connect(options = {}) {
  return join(options);
}
