import fc from "fast-check";
import { expect, test } from "vitest";
import { evidenceOf } from "../../src/annotation";
import { carriedOver } from "../../src/feedback/marks";
import { placeCard } from "../../src/feedback/placement";

const seeded = { seed: 1, numRuns: 500 };
const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "é", "🎯", "👩🏽‍🔬") });

test("spans in code points become the same words in UTF-16", () => {
  fc.assert(
    fc.property(text, text, text, (before, words, after) => {
      const start = [...before].length;
      const whole = before + words + after;
      const [mark] = evidenceOf(whole, [{ role: "vague", start, end: start + [...words].length }]);
      expect([mark?.start, mark?.words, whole.slice(mark?.start, mark?.end)]).toEqual([
        before.length,
        words,
        words,
      ]);
    }),
    seeded,
  );
});

test("a mark survives an edit beside it and not one inside it", () => {
  const marks = evidenceOf("run by May", [{ role: "deadline", start: 4, end: 10 }]);
  expect(carriedOver(marks, "run by May", "run far by May")).toMatchObject([{ start: 8, end: 14 }]);
  expect(carriedOver(marks, "run by May", "run by May 3")).toEqual(marks);
  expect(carriedOver(marks, "run by May", "run by Ma")).toEqual([]);
});

test("a mark that survives any edit is still on its words", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const marks = evidenceOf(before, [{ role: "vague", start: 1, end: 3 }]);
      for (const { start, end, words } of carriedOver(marks, before, after))
        expect(after.slice(start, end)).toBe(words);
    }),
    seeded,
  );
});

test("the card stays in the window and off the line being typed", () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(
      between(360, 1400),
      between(300, 800),
      between(100, 400),
      fc.tuple(share, share, share, share, share),
      (right, bottom, tall, [a, b, c, d, e]) => {
        const [left, top] = [a * (right - 50), b * (bottom - 20)];
        const field = {
          left,
          top,
          right: left + 50 + c * (right - 50 - left),
          bottom: top + 20 + d * (bottom - 20 - top),
        };
        const lineTop = top + e * (field.bottom - top - 20);
        const line = { ...field, top: lineTop, bottom: lineTop + 20 };
        const card = placeCard(
          { width: 340, height: tall },
          field,
          { left: 0, top: 0, right, bottom },
          () => line,
        );
        const cardBottom = card.top + Math.min(tall, card.room);
        expect(
          Math.min(card.left, card.top, right - card.left - 340, bottom - cardBottom),
        ).toBeGreaterThanOrEqual(0);
        const apart = [
          card.left - line.right,
          line.left - card.left - 340,
          card.top - line.bottom,
          line.top - cardBottom,
        ];
        expect(Math.max(...apart)).toBeGreaterThan(0);
      },
    ),
    seeded,
  );
});
