/** A connection code's parts, or null. It holds a port and no host, so a helper is always on loopback. */
export function parseCode(code: string): { port: number; secret: string } | null {
  const [, digits, secret] = /^(\d{1,5})-([0-9a-f]{32})$/.exec(code.trim().toLowerCase()) ?? [];
  const port = Number(digits);
  return secret && port >= 1 && port <= 65535 ? { port, secret } : null;
}
