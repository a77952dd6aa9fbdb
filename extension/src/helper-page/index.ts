import { byId } from "../dom";
import { answerFrom, type Engine } from "../engine/engine";
import { postAnnotate } from "../engine/http";
import { setUpTryBox } from "../pages/try-box";
import { setUpFileDrop } from "../results/file-drop";

const helper: Engine = { name: "helper", annotate: (query) => postAnnotate(location.origin, query) };

setUpTryBox((query) => answerFrom(helper, query));
setUpFileDrop(byId("results", HTMLElement));
