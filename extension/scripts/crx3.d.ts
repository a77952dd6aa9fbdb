declare module "crx3" {
  export default function crx3(
    zip: NodeJS.ReadableStream,
    options: Record<"keyPath" | "crxPath" | "xmlPath" | "crxURL" | "appVersion" | "browserVersion", string>,
  ): Promise<{ appId: string }>;
}
