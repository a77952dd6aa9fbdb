/** The patterns by which a policy names sites, such as `exams.example` or `lms.example/quizzes`. */

export type SitePattern = (url: URL) => boolean;

const PARTS = /^(?:(\*|[a-z]+):\/\/)?(\[[^\]]+\]|[^/:?#\s]*)(?::(\d+|\*))?(\/\S*)?$/;
const USUAL_PORTS: Record<string, string> = { "http:": "80", "https:": "443" };

function wildcards(pattern: string): string {
  return pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
}

/**
 * Null for text that names no site. A host covers its subdomains, and a path all that begins with it.
 * http and https are one site, so that neither is a way round a block.
 */
export function sitePattern(text: string): SitePattern | null {
  const [whole, scheme, written = "", port = "*", path = ""] = PARTS.exec(text.trim().toLowerCase()) ?? [];
  const name = written.replace(/^(\*?\.|www\.)|\.$/g, "");
  if (!whole || (scheme !== "file" && !URL.canParse(`http://${name.replaceAll("*", "x")}`))) return null;

  const isLiteral = scheme !== "file" && !name.includes("*");
  // Only a URL's own parser spells an accented host or path as the browser will.
  const host = new RegExp(`(^|\\.)${wildcards(isLiteral ? new URL(`http://${name}`).hostname : name)}\\.?$`);
  const { pathname, search, hash } = new URL(`http://host${path}`);
  const start = new RegExp(`^${wildcards((pathname + search + hash).replace(/\/\*?$/, ""))}`, "i");
  return (url) =>
    (scheme === "file" ? url.protocol === "file:" : host.test(url.hostname)) &&
    (port === "*" || port === (url.port || USUAL_PORTS[url.protocol])) &&
    start.test(url.pathname + url.search + url.hash);
}
