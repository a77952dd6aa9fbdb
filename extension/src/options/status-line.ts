import { byId } from "../dom";
import type { Status } from "../protocol";

/** A line that shows the outcome of the latest action, even if an earlier one ends after it. */
export function statusLine(
  id: string,
  redraw: () => Promise<void>,
): (pending: Promise<Status>) => Promise<void> {
  const line = byId(id, HTMLElement);
  let latest: Promise<Status>;
  return async (pending) => {
    latest = pending;
    line.textContent = "Checking…";
    line.className = "quiet";
    const { ok, message } = await pending;
    await redraw();
    if (latest !== pending) return;
    line.textContent = message;
    line.className = ok ? "good" : "problem";
  };
}
