export const TOKEN_NEEDS_HTTPS = "a sign-in token goes to another computer only over HTTPS: give the server a certificate";

/**
 * Whether what is sent to a server is encrypted, or stays on this computer.
 * @param {{protocol: string, hostname: string}} server
 */
export function isSafeForToken({ protocol, hostname }) {
  return protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
