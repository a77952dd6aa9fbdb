import { byId } from "../dom";
import { setUpTryBox } from "../pages/try-box";
import { ask } from "../protocol";
import { setUpPasteBox } from "../results/paste-box";

const put = setUpTryBox((query) => ask("annotate", query));
setUpPasteBox(byId("results", HTMLElement), (query) => ask("annotate", query));

void ask("takeSelection", null).then((selection) => selection && put(selection));
