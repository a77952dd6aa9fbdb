import { answerFrom, type Engine } from "../engine/engine";
import { postAnnotate } from "../engine/http";
import { setUpTryBox } from "../pages/try-box";

const helper: Engine = { name: "helper", annotate: (query) => postAnnotate(location.origin, query) };

setUpTryBox((query) => answerFrom(helper, query));
