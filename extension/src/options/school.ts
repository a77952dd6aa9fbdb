import { MODE_NAMES } from "../card/modes";
import { byId, element, fill } from "../dom";
import { readPolicy } from "../policy";

/** Tells the user what the school has decided, and the admin what was mistyped. */
export async function showPolicy(): Promise<void> {
  const { allowedSites, blockedSites, mode, helper, modelHash, problems } = await readPolicy();
  const decisions = [
    allowedSites && "Chalknote works only on the sites that your school allows.",
    blockedSites && "Chalknote is off on the sites that your school blocks.",
    mode && `Boxes are read as “${MODE_NAMES[mode]}” until you choose for one.`,
    helper !== undefined && (helper ? "Your school connects the helper." : "No helper is used."),
    modelHash && "Your school chooses the model.",
  ];
  const list = byId("policy", HTMLElement);
  fill(
    list,
    ...decisions.map((decision) => decision && element("li", {}, decision)),
    ...problems.map((problem) => element("li", { class: "problem" }, `For your IT admin: ${problem}`)),
  );
  byId("school", HTMLElement).hidden = !list.hasChildNodes();
}
