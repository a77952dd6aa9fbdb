/** A class's goals: the view to project, the teacher's own view, and slips to hand back. */

import { evidenceOf, FACETS, type Facet, type Goal } from "../annotation";
import { FACET_NAMES } from "../card/goal";
import { type Child, element, fill } from "../dom";
import { each, labelled, nameOf, note, option, table } from "./parts";
import { byGroupAndName, counted, hasMarks, needsCare, percent, type Results, type Row } from "./results";
import { flag, rowText } from "./table";

type GoalRow = Row & { goal: Goal };

/** In a smaller group, a share on the wall would point at one pupil. */
const SMALLEST_GROUP = 5;
const MOST_HAVE_IT = 0.9;

const MEANINGS: Record<Facet, string> = {
  specific: "It says exactly what I will do.",
  measurable: "Someone else could check it.",
  time_bound: "It says by when.",
};

const LESSONS: Record<Facet, { title: string; ask: string; before: string; after: string }> = {
  specific: {
    title: "Say exactly what you will do",
    ask: "Swap goals with a partner. Could they act yours out? If not, change the verb.",
    before: "Be a stronger musician",
    after: "Learn to play a song on the ukulele",
  },
  measurable: {
    title: "Make it something that can be checked",
    ask: "How would a partner know that you had done it? Add how many, how often, or something to finish.",
    before: "Learn French words",
    after: "Learn 30 French words",
  },
  time_bound: {
    title: "Say by when",
    ask: "Point to the day on a calendar when your goal is due. Then write that day into it.",
    before: "Bake a loaf of bread",
    after: "Bake a loaf of bread by 20 October",
  },
};

function share(facet: Facet, met: number, total: number): HTMLElement {
  const bar = element("span", { style: `width: ${percent(met, total)}` });
  return element(
    "li",
    {},
    element("span", {}, element("b", {}, FACET_NAMES[facet]), element("small", {}, MEANINGS[facet])),
    element("span", { class: "bar", "aria-hidden": "true" }, bar),
    element("span", {}, element("b", {}, percent(met, total)), element("small", {}, `${met} of ${total}`)),
  );
}

function nextLesson(facet: Facet | null): Child[] {
  if (!facet) return [element("p", {}, "Nearly every goal has all three. Next, plan the first small step.")];
  const { title, ask, before, after } = LESSONS[facet];
  return [
    element("p", { class: "headline" }, `${FACET_NAMES[facet]}: ${title.toLowerCase()}`),
    element("p", {}, "For example, ", element("q", {}, before), " becomes ", element("q", {}, after), "."),
    element("p", {}, ask),
  ];
}

function shares(goals: GoalRow[]): Child[] {
  if (!goals.length) return [element("p", {}, "There are no goals to show.")];
  const met = (facet: Facet): number => goals.filter(({ goal }) => goal[facet].met).length;
  const complete = goals.filter(({ goal }) => FACETS.every((facet) => goal[facet].met)).length;
  const weakest = FACETS.reduce((least, facet) => (met(facet) < met(least) ? facet : least));
  return [
    element("ul", { class: "shares" }, ...FACETS.map((facet) => share(facet, met(facet), goals.length))),
    element("p", {}, `All three: ${complete} of ${counted(goals.length, "goal")}.`),
    element(
      "div",
      { class: "lesson" },
      element("h3", {}, "What to teach next"),
      ...nextLesson(met(weakest) < MOST_HAVE_IT * goals.length ? weakest : null),
    ),
    note("Whether a goal is attainable and relevant is for the pupil and teacher to judge."),
  ];
}

/** Safe to project: it holds no names, no goals, and no sign that anyone's text needs care. */
export function classView({ rows }: Results): Child[] {
  const goals = byGroupAndName(rows.filter(hasMarks));
  const groups = Map.groupBy(goals, ({ group }) => group);
  const offered = [...groups].filter(([name, members]) => name && members.length >= SMALLEST_GROUP);
  const body = element("div", { class: "projected" }, ...shares(goals));
  const menu = element("select", {}, option("", "Everyone"), ...offered.map(([name]) => option(name, name)));
  menu.addEventListener("change", () =>
    fill(body, ...shares((menu.value && groups.get(menu.value)) || goals)),
  );
  return [
    element(
      "div",
      { class: "row spread" },
      element("h3", {}, "How our goals are doing"),
      groups.size > 1 && offered.length > 0 && labelled("Group", menu),
    ),
    body,
  ];
}

function marked({ text, goal }: GoalRow): HTMLElement {
  const parts: Child[] = [];
  let done = 0;
  for (const { role, start, end } of evidenceOf(text, goal.spans)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(text.slice(done, from), element("mark", { class: role }, text.slice(from, end)));
    done = end;
  }
  return element("span", { class: "words" }, ...parts, text.slice(done));
}

function marks(goal: Goal): HTMLElement {
  const mark = (facet: Facet): HTMLElement =>
    goal[facet].met
      ? element("li", { class: "good" }, `✓ ${FACET_NAMES[facet]}`)
      : element("li", { class: "problem" }, `${FACET_NAMES[facet]}: not yet`);
  return element("ul", { class: "marks" }, ...FACETS.map(mark));
}

function listed(results: Results, rows: Row[]): HTMLElement {
  const entry = (row: Row): HTMLElement => {
    const [who] = rowText(row);
    return element("li", {}, who, element("span", { class: "words" }, row.text), flag(results, row));
  };
  return element("ul", { class: "entries" }, each(rows, entry));
}

export function teacherView(results: Results): Child[] {
  const rows = byGroupAndName(results.rows);
  const care = rows.filter(needsCare);
  const others = rows.filter((row) => !needsCare(row) && !hasMarks(row));
  const goalRow = (row: GoalRow): HTMLElement =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, rowText(row)[0], marked(row), flag(results, row)),
      element("td", {}, marks(row.goal)),
      element("td", {}, row.goal.tip),
    );
  return [
    note(
      "For your eyes only. Chalknote can miss a worrying answer, so it is no substitute for reading them all.",
    ),
    care.length > 0 &&
      element(
        "div",
        { class: "care" },
        element("h3", {}, `Read first: ${counted(care.length, "answer")} that may need care`),
        element("p", {}, "Talk with each pupil in private, and follow your school’s safeguarding procedure."),
        listed(results, care),
      ),
    others.length > 0 && element("h3", {}, `No goal found in ${counted(others.length, "answer")}`),
    others.length > 0 && listed(results, others),
    element("h3", {}, "Each goal"),
    table("Each goal", ["Goal", "Marks", "Tip"], each(rows.filter(hasMarks), goalRow)),
  ];
}

function slip(row: GoalRow): HTMLElement {
  return element(
    "li",
    { class: "slip" },
    element("p", { class: "row spread" }, element("b", {}, nameOf(row)), element("span", {}, row.group)),
    marked(row),
    marks(row.goal),
    element("p", {}, row.goal.tip),
    !row.goal.sure && note("Chalknote is not sure about this one: ask your teacher."),
    FACETS.some((facet) => !row.goal[facet].met) && element("p", { class: "rewrite" }, "My new goal:"),
  );
}

export function slips({ rows }: Results): Child[] {
  const goals = byGroupAndName(rows.filter(hasMarks));
  const without = rows.length - goals.length;
  return [
    element(
      "p",
      { class: "quiet screen-only" },
      `${counted(goals.length, "slip")} to print and cut apart. Each group starts a new page. `,
      without > 0 && `No slip is made for ${counted(without, "answer")}: see the teacher’s view.`,
    ),
    each(Map.groupBy(goals, ({ group }) => group).values(), (members) =>
      element("ul", { class: "slips" }, each(members, slip)),
    ),
  ];
}
