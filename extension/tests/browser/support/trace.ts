import type { Page } from "@playwright/test";

export interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds: the start, then the length by the clock and in processor time. */
  ts: number;
  dur?: number;
  tdur?: number;
}

/** The ways in which script comes to run. On a page with none of its own, all of it is the extension's. */
export const SCRIPT_EVENTS = [
  "FunctionCall",
  "TimerFire",
  "FireAnimationFrame",
  "FireIdleCallback",
  "RunMicrotasks",
];

/** What the page's main thread did during `action`, or every thread of the browser. */
export async function traced(
  page: Page,
  action: () => Promise<unknown>,
  threads: "main" | "all" = "main",
): Promise<TraceEvent[]> {
  const devtools = await page.context().newCDPSession(page);
  const events: TraceEvent[] = [];
  devtools.on("Tracing.dataCollected", ({ value }) => events.push(...(value as unknown as TraceEvent[])));
  const includedCategories = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"];
  await devtools.send("Tracing.start", { traceConfig: { includedCategories, excludedCategories: ["*"] } });
  await page.evaluate("console.timeStamp('start')");
  await action();
  const complete = new Promise((resolve) => devtools.once("Tracing.tracingComplete", resolve));
  await devtools.send("Tracing.end");
  await complete;
  await devtools.detach();
  const start = events.find(({ name }) => name === "TimeStamp");
  if (!start) throw new Error("The trace missed the page.");
  const after = events.filter(({ ts }) => ts > start.ts);
  return threads === "all" ? after : after.filter(({ pid, tid }) => pid === start.pid && tid === start.tid);
}
