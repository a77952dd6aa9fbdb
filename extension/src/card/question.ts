import type { Question, Tag } from "../annotation";
import { button, type Child, element } from "../dom";
import type { Card } from "./card";

const LONGEST_BADGE = 8;

/** `navigator.clipboard` is missing on plain http pages and refused in most frames. This works in both. */
function copy(text: string, from: Document): boolean {
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  from.addEventListener("copy", supply, true);
  const copied = from.execCommand("copy");
  from.removeEventListener("copy", supply, true);
  return copied;
}

function coded({ code, name }: Tag): HTMLElement {
  const outcome = element("span", { class: "outcome", "aria-live": "polite" });
  const line = element(
    "span",
    {},
    button(
      { class: "code", title: "Copy", "aria-label": `Copy ${code}` },
      () => {
        outcome.textContent = copy(code, line.ownerDocument) ? " Copied" : " Not copied";
      },
      code,
    ),
    outcome,
    ` ${name} `,
  );
  return line;
}

function row(term: string, ...description: Child[]): HTMLElement {
  return element("p", { class: "tag" }, element("b", {}, `${term} `), ...description);
}

export function questionCard(question: Question): Card {
  const { topic, idea, concepts, prompt, runner_up: runnerUp } = question;
  const standard = question.standards.find(({ code }) => code === question.standard);
  const skills = question.skills.map((skill) => row(skill.scheme, coded(skill)));
  const badge = question.skills[0]?.code.slice(0, LONGEST_BADGE) ?? topic?.code ?? "?";
  // A school's question on another subject has no use for the NGSS lines.
  if (skills.length && !topic) {
    return { title: "Question", badge, tone: "plain", status: skills, details: [], marks: [] };
  }
  return {
    title: skills.length ? "Question" : "Science question",
    badge,
    tone: "plain",
    status: [
      ...skills,
      row("Topic", topic ? coded(topic) : "No NGSS core idea is needed. "),
      !question.sure && runnerUp && row("Not sure. It could also be", coded(runnerUp)),
    ],
    details: [
      idea && row("Core idea", coded(idea)),
      topic && row("Standard", standard ? coded(standard) : "None is a close fit."),
      row("Crosscutting concepts", concepts.map(({ name }) => name).join(" · ") || "None found."),
      prompt && element("p", { class: "tip" }, element("b", {}, "To bring one in, ask "), prompt),
    ],
    marks: [],
  };
}
