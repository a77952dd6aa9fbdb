/** Puts each kind of field on a test page, set up as its own documentation says. */

import type { TinyMCE } from "tinymce";

/** Makes a field inside `holder`, and gives the function by which its site would save it. */
type Mount = (holder: HTMLElement) => Promise<() => string>;

function control(tag: "input" | "textarea"): Mount {
  return async (holder) => {
    const field = holder.appendChild(document.createElement(tag));
    return () => field.value;
  };
}

const editors = {
  textarea: control("textarea"),
  input: control("input"),

  async contenteditable(holder) {
    const field = holder.appendChild(document.createElement("div"));
    field.className = "editable";
    field.contentEditable = "true";
    return () => field.innerHTML;
  },

  async react(holder) {
    const { createElement, useState } = (await import("react")).default;
    const { createRoot } = (await import("react-dom/client")).default;
    let saved = "";
    function Controlled() {
      const [value, setValue] = useState("");
      saved = value;
      const onChange = (event: { target: HTMLTextAreaElement }) => setValue(event.target.value);
      return createElement("textarea", { value, onChange });
    }
    createRoot(holder).render(createElement(Controlled));
    return () => saved;
  },

  async tinymce(holder) {
    const script = Object.assign(document.createElement("script"), { src: "/tinymce/tinymce.min.js" });
    await new Promise((loaded) => document.head.appendChild(script).addEventListener("load", loaded));
    const [editor] = await (window as unknown as { tinymce: TinyMCE }).tinymce.init({
      target: holder.appendChild(document.createElement("textarea")),
      license_key: "gpl",
      height: 240,
      menubar: false,
      promotion: false,
      entity_encoding: "raw",
    });
    return () => editor?.getContent() ?? "";
  },

  async quill(holder) {
    const { default: Quill } = await import("quill");
    const quill = new Quill(holder.appendChild(document.createElement("div")), { theme: "snow" });
    return () => quill.root.innerHTML;
  },

  async prosemirror(holder) {
    const [{ EditorView }, { EditorState }, { schema }, { history, undo }, { keymap }, { baseKeymap }] =
      await Promise.all([
        import("prosemirror-view"),
        import("prosemirror-state"),
        import("prosemirror-schema-basic"),
        import("prosemirror-history"),
        import("prosemirror-keymap"),
        import("prosemirror-commands"),
      ]);
    const plugins = [history(), keymap({ ...baseKeymap, "Mod-z": undo })];
    const view = new EditorView(holder, { state: EditorState.create({ schema, plugins }) });
    return () => view.dom.innerHTML;
  },
} satisfies Record<string, Mount>;

export type EditorKind = keyof typeof editors;

declare global {
  interface Window {
    mountEditor(kind: EditorKind, holder: HTMLElement): Promise<void>;
    saved(): string;
  }
}

window.mountEditor = async (kind, holder) => {
  window.saved = await editors[kind](holder);
};
