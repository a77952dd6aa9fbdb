/** The script inside a saved report. */

import { byId, fill } from "../dom";
import { reportDownload } from "./downloads";
import { PLACEHOLDER, reportedResults } from "./report-file";
import { resultsView } from "./view";

const data = byId("data", HTMLScriptElement);
const results = reportedResults(data.text);

// The page as it stands before anything is drawn is the template for saving it again, with corrections.
data.text = PLACEHOLDER;
const template = `<!doctype html>${document.documentElement.outerHTML}`;

document.title = `${results.title} · Chalknote`;
const downloads = [reportDownload(results, async () => template)];
fill(byId("results", HTMLElement), resultsView(results, downloads, "report"));
