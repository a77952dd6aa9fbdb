import type { Query } from "../annotation";
import { byId } from "../dom";
import type { Answer } from "../engine/engine";
import { Session } from "../feedback/session";
import { plainField } from "../fields/plain";

/** Brings to life the box (`#text`), its card (`#card`) and its examples on one of Chalknote's own pages. */
export function setUpTryBox(judge: (query: Query) => Promise<Answer>): (text: string) => void {
  const box = byId("text", HTMLTextAreaElement);
  const dock = byId("card", HTMLElement);
  const session = new Session({ field: plainField(box), dock, judge, signal: new AbortController().signal });

  function put(text: string): void {
    box.value = text;
    box.focus();
    void session.check();
  }

  for (const example of document.querySelectorAll<HTMLElement>("[data-example]")) {
    example.addEventListener("click", () => put(example.dataset.example ?? ""));
  }
  return put;
}
