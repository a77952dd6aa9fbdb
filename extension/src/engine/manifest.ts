/** A bundle's `manifest.json`, as `chalknote/manifest.py` defines it. */

import * as v from "valibot";

export const FORMAT = 1;

const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const label = v.object({ code: v.string(), name: v.string() });
const windows = v.object({ size: count, stride: count });

function byFacet<Value extends v.GenericSchema>(value: Value) {
  return v.object({ specific: value, measurable: value, time_bound: value });
}

export const manifestSchema = v.object({
  format: count,
  name: v.string(),
  // A name ends up in an address, so it may not lead out of the bundle's folder.
  files: v.record(v.pipe(v.string(), v.regex(/^(?!\.\.?$)[^/\\]+$/)), v.string()),
  max_characters: count,
  windows,
  labels: v.object({
    topics: v.array(label),
    ideas: v.array(label),
    standards: v.array(label),
    concepts: v.array(v.object({ ...label.entries, prompt: v.string() })),
    skills: v.optional(v.array(v.object({ ...label.entries, scheme: v.string() }))),
  }),
  thresholds: v.object({
    goal: v.number(),
    question: v.number(),
    goal_window: v.number(),
    facets: byFacet(v.number()),
    care: v.number(),
    evidence: v.number(),
    concepts: v.array(v.number()),
    sure_facet: v.number(),
    sure_topic: v.number(),
  }),
  tips: v.object({
    missing: byFacet(v.string()),
    complete: v.string(),
    care: v.string(),
    body: v.string(),
    body_words: v.array(v.string()),
    quote_words: count,
  }),
  skills: v.optional(v.object({ windows, also: v.number() })),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;
export type Label = v.InferOutput<typeof label>;
