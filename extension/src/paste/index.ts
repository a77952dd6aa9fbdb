import { setUpTryBox } from "../pages/try-box";
import { ask } from "../protocol";

const put = setUpTryBox((query) => ask("annotate", query));

void ask("takeSelection", null).then((selection) => selection && put(selection));
