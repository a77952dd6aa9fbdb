/** The helper's page: drop a file, correct its table, download what it becomes. */

import { button, element } from "../dom";
import { Refusal } from "../engine/engine";
import { callHelper, HelperDown } from "../engine/http";
import { type Download, reportDownload, save } from "./downloads";
import { type Reading, type Selection, type Source, setUpIntake } from "./intake";
import { labelled, note, option } from "./parts";
import { jsonLines, TEMPLATE } from "./report-file";
import type { Results } from "./results";

/** As in `chalknote/batch/uploads.py`. A larger file is refused here, before it is read. */
const MOST_MEGABYTES = 32;
const PATIENCE_MS = 120_000;
const TAGGED: Record<string, [label: string, suffix: string]> = {
  moodle: ["Moodle XML with tags", ".xml"],
  gift: ["GIFT with tags", ".gift"],
};

async function post<Reply>(route: string, body: object): Promise<Reply> {
  try {
    return await callHelper(`/v1/files/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "too_many_requests")) throw error;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return post(route, body);
  }
}

async function served(path: string): Promise<Blob> {
  const response = await fetch(path).catch(() => null);
  if (!response?.ok) throw new HelperDown();
  return response.blob();
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_MEGABYTES * 2 ** 20) {
      const remedy = "For more, run “chalknote goals” or “chalknote tag” in a terminal.";
      throw new Refusal("too_long", `The page takes files of up to ${MOST_MEGABYTES} MB. ${remedy}`);
    }
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`.split(",")[1] ?? "");
    reader.onerror = () => reject(new Refusal("unreadable", "That can’t be opened. Is it a folder?"));
    reader.readAsDataURL(file);
  });
}

function fileSource(file: File): Source {
  const title = file.name.replace(/\.\w+$/, "");
  // Read once: the file may be changed or moved before a download, and the answers would no longer fit it.
  let data: Promise<string> | undefined;
  let format = "";

  async function upload(selection: Selection): Promise<object> {
    data ??= base64Of(file);
    return { name: file.name, data: await data, ...selection };
  }

  function downloads(results: Results, selection: Selection): Download[] {
    async function written(name: string, settings: object): Promise<string[]> {
      const answers = results.rows.map(({ kind, goal, question, status, corrected }) => {
        return { kind, goal, question, status, corrected };
      });
      const body = { ...(await upload(selection)), ...settings, answers };
      const reply = await post<{ data: string; notes: string[] }>("write", body);
      const bytes = Uint8Array.from(atob(reply.data), (byte) => byte.charCodeAt(0));
      return [save(`${title}-${name}`, bytes), ...reply.notes];
    }

    const all: Download[] = [
      { label: "Table (XLSX)", run: () => written("chalknote.xlsx", { output: ".xlsx" }) },
      { label: "Table (CSV)", run: () => written("chalknote.csv", { output: ".csv" }) },
      reportDownload(results, async () => (await served(`/static/${TEMPLATE}`)).text()),
      { label: "JSON Lines", run: async () => [save(`${title}-chalknote.jsonl`, jsonLines(results.rows))] },
    ];
    const [label, output] = TAGGED[format] ?? [];
    if (label) {
      const category = element("input", { type: "text", value: "Tagged by Chalknote" });
      all.push({
        label,
        setting: labelled("Moodle imports them as new copies, into the category", category),
        run: () => written(`tagged${output}`, { output, category: category.value.trim() }),
      });
    }
    if (results.subject === "question") {
      const levels = [...(results.labels.skills?.length ? ["skills"] : []), "topics", "ideas", "standards"];
      const level = element("select", {}, ...levels.map((name) => option(name, `${name} and concepts`)));
      all.push({
        label: "Q-matrix (CSV)",
        setting: labelled("of items by", level),
        run: () => written("qmatrix.csv", { output: "qmatrix", level: level.value }),
      });
    }
    return all;
  }

  return {
    title,
    async read(selection) {
      const reading = await post<Reading & { format?: string }>("read", await upload(selection));
      format = reading.format ?? "";
      return reading;
    },
    judge: (subject, items) => post("judge", { subject, items }),
    downloads,
  };
}

export function setUpFileDrop(mount: HTMLElement): void {
  const input = element("input", { type: "file", id: "file" });
  const sample = (name: string, words: string): HTMLElement =>
    button(
      {},
      async () => open(fileSource(new File([await served(`/v1/files/samples/${name}`)], name))),
      words,
    );
  const zone = element(
    "div",
    { class: "drop" },
    element("label", { for: "file" }, "Drop a file here, or choose one"),
    input,
    note("CSV, XLSX or text; Moodle XML, GIFT, Aiken or QTI; a Kahoot, Quizizz or Blooket sheet."),
  );
  const open = setUpIntake(
    mount,
    element("h2", {}, "A class’s goals, or a question bank"),
    zone,
    element(
      "div",
      { class: "row" },
      element("span", { class: "quiet" }, "Or try"),
      sample("class-goals.csv", "a sample class"),
      sample("science-bank.gift", "a sample bank"),
    ),
  );

  input.addEventListener("change", () => {
    const [file] = input.files ?? [];
    if (file) open(fileSource(file));
    input.value = ""; // So that the same file, once mended, can be chosen again.
  });
  // The whole page takes the drop. A near miss would otherwise make the browser leave for the file.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      const [file] = event.dataTransfer.files;
      if (type !== "drop" || !file) return;
      input.focus();
      open(fileSource(file));
    });
  }
}
