/** An answer as the cells added to a table, as in `chalknote/batch/labels.py`. */

import wording from "../../../server/chalknote/batch/columns.json";
import { FACETS } from "../annotation";
import { hasMarks, needsCare, type Results, type Row, type Subject } from "./results";

type Kind = Pick<Results, "subject" | "labels">;

export function headings({ subject, labels }: Kind): string[] {
  const skills = subject === "question" && labels.skills?.length ? ["skills"] : [];
  return [...wording[subject], ...skills].map((name) => `Chalknote ${name}`);
}

export function statusWords(subject: Subject, row: Row): string {
  return wording.status[needsCare(row) ? "care" : row.status].replace("{subject}", subject);
}

function yesNo(value: boolean): string {
  return value ? "yes" : "no";
}

export function cells(kind: Kind, row: Row): string[] {
  const values = [statusWords(kind.subject, row)];
  const { question } = row;
  if (hasMarks(row)) {
    values.push(...FACETS.map((facet) => yesNo(row.goal[facet].met)), yesNo(row.goal.sure), row.goal.tip);
  } else if (question) {
    values.push(
      question.topic?.code ?? "none",
      question.topic?.name ?? "",
      question.idea?.code ?? "",
      question.standard ?? "",
      question.concepts.map(({ name }) => name).join("; "),
      yesNo(question.sure),
      question.runner_up?.code ?? "",
      question.skills.map(({ code }) => code).join("; "),
    );
  }
  return headings(kind).map((_, column) => values[column] ?? "");
}
