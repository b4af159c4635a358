// Tickwire for pages that draw with an engine of their own. tickwire.d.ts describes it.

import { join } from "./client.js";

export { TickwireError } from "./error.js";

/** @type {typeof import("./tickwire.js").connect} */
export function connect(options = {}) {
  return /** @type {Promise<any>} */ (join(options)); // The caller says which game this is.
}
