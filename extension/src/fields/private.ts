/** The fields that Chalknote never reads. */

import { ancestorsOf, isTextControl } from "./field";
import { ABOUT_GOALS } from "./hints";
import { labelOf, placeholderOf } from "./labels";

const MARKED =
  "input[name=q], [enterkeyhint=search], [role=searchbox], [role=combobox], [inputmode]:not([inputmode=text])";
const INSIDE = "search, [role=search], [data-chalknote=off]";
const PRIVATE_WORDS =
  /\b(?:pass ?(?:word|code|phrase|wd)|pwd|pin|t?otp|[2m]fa|one time|(?:security|verification|recovery|sms|access) code|security (?:answer|question)|secret|api key|cv[vc]2?|csc|cc ?(?:num\w*|exp\w*)|(?:credit|debit) ?card|card ?(?:num\w*|no|holder)|name on card|expir\w+|iban|(?:account|routing) number|sort code|ssn|social security|e ?mail|user ?name|login|search(?:box|bar)?)\b/i;

/** A page's "show password" button turns a password field into a text field. */
const seenAsPasswords = new WeakSet<Element>();

function saysPrivate(words: string): boolean {
  return PRIVATE_WORDS.test(words.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " "));
}

export function isPrivate(element: HTMLElement): boolean {
  const isInput = element.localName === "input";
  const type = isInput ? (element as HTMLInputElement).type : "text";
  if (type === "password") seenAsPasswords.add(element);
  if (type !== "text" || seenAsPasswords.has(element) || element.matches(MARKED)) return true;
  if ([element, ...ancestorsOf(element)].some((around) => around.matches(INSIDE))) return true;
  // Every autofill token names something personal: a card, a code, an address.
  if (!/^(?:on|off|nope|false|)$/i.test(element.getAttribute("autocomplete") ?? "")) return true;
  if (/disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security")))
    return true;
  if (isTextControl(element) && saysPrivate(`${element.name} ${element.id}`)) return true;

  // "A goal for my job search" and an essay prompt on e-mail only mention such things.
  return [labelOf(element), placeholderOf(element)].some(
    (label) => saysPrivate(label) && !ABOUT_GOALS.test(label) && (isInput || label.split(" ").length < 6),
  );
}
