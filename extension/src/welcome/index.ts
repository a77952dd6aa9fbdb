import { SHORTCUT } from "../card/panel";
import { byId } from "../dom";
import { setUpTryBox } from "../pages/try-box";
import { ask } from "../protocol";

setUpTryBox((query) => ask("annotate", query));
byId("shortcut", HTMLElement).textContent = SHORTCUT;
