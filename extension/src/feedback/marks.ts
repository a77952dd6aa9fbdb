import type { Evidence } from "../annotation";

/** Carries marks over an edit that turned `before` into `after`. Those whose words it touched are dropped. */
export function carriedOver(marks: readonly Evidence[], before: string, after: string): Evidence[] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return marks.flatMap((mark) => {
    if (mark.end <= head) return [mark];
    return mark.start >= before.length - tail
      ? [{ ...mark, start: mark.start + shift, end: mark.end + shift }]
      : [];
  });
}
