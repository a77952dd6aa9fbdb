import type { Box } from "../fields/field";

export interface Place {
  left: number;
  top: number;
  /** The most height that the card may take there. */
  room: number;
}

const GAP = 14;
const MARGIN = 6;

/**
 * Where a card goes: beside the field if it can, which leaves the next box and the form's buttons clear;
 * else under or over it; and when the field fills the window, under or over the line at the caret.
 */
export function placeCard(
  card: { width: number; height: number },
  field: Box,
  viewport: Box,
  caretLine: () => Box,
): Place {
  const [right, bottom] = [viewport.right - MARGIN, viewport.bottom - MARGIN];
  const beside = { top: Math.max(MARGIN, Math.min(field.top, bottom - card.height)), room: bottom - MARGIN };
  if (field.right + GAP + card.width <= right) return { ...beside, left: field.right + GAP };

  const left = Math.max(MARGIN, Math.min(field.right, right) - card.width);
  const under = (box: Box): Place => ({ left, top: box.bottom + GAP, room: bottom - box.bottom - GAP });
  const over = (box: Box): Place => {
    const room = box.top - GAP - MARGIN;
    return { left, top: box.top - GAP - Math.min(card.height, room), room };
  };
  const clear = [under(field), over(field)].find(({ room }) => room >= card.height);
  if (clear) return clear;
  if (field.left - GAP - card.width >= MARGIN) return { ...beside, left: field.left - GAP - card.width };

  const line = caretLine();
  const [below, above] = [under(line), over(line)];
  // As far from the line as can be, so that the lines to come are clear too.
  if (below.room >= above.room) return { ...below, top: Math.max(below.top, bottom - card.height) };
  return { ...above, top: MARGIN };
}
