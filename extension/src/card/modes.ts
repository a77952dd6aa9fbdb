import type { FieldMode } from "../protocol";

export const MODE_NAMES: Record<FieldMode, string> = {
  auto: "Auto",
  goal: "Goal",
  question: "Question",
  off: "Off",
};
