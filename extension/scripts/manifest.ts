import project from "../package.json";

export const BROWSERS = ["chrome", "firefox"] as const;
export type Browser = (typeof BROWSERS)[number];

const icons = Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`]));

const common = {
  manifest_version: 3,
  name: "Chalknote",
  version: project.version,
  description:
    "Feedback on goals and science questions as you type. Works offline: text never leaves the computer.",
  icons,
  action: { default_title: "Chalknote", default_icon: icons, default_popup: "popup.html" },
  options_ui: { page: "options.html", open_in_tab: true },
  permissions: ["storage", "contextMenus"],
  host_permissions: ["http://127.0.0.1/*"],
  content_security_policy: {
    // The browser itself holds requests to the helper, and to https for a model that a policy names.
    extension_pages:
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
      "img-src 'self' data:; connect-src 'self' http://127.0.0.1:* https:",
  },
  content_scripts: [
    {
      matches: ["http://*/*", "https://*/*", "file:///*"],
      js: ["content.js"],
      // Rich editors keep their text in frames that have no address of their own.
      all_frames: true,
      match_about_blank: true,
      match_origin_as_fallback: true,
      run_at: "document_start",
    },
  ],
};

const particular = {
  chrome: {
    minimum_chrome_version: "120",
    background: { service_worker: "background.js" },
    storage: { managed_schema: "policy.schema.json" },
  },
  firefox: {
    background: { scripts: ["background.js"] },
    browser_specific_settings: {
      gecko: {
        id: "chalknote@chalknote",
        strict_min_version: "142.0",
        data_collection_permissions: { required: ["none"] },
      },
    },
  },
};

export function manifest(browser: Browser): object {
  return { ...common, ...particular[browser] };
}
