"""Print the reference cases that the TypeScript engine must replay, for the bundle in the folder given."""

import json
import random
import sys
from importlib.resources import files
from pathlib import Path
from unittest.mock import patch

from tokenizers import Tokenizer

from chalknote import skills
from chalknote.annotator import Pipeline
from chalknote.bundle import TOKENIZER, read_bundle
from chalknote.errors import InputError
from chalknote.model import load_graph, load_model

CHAT = "We walked along the river and counted birds all day. "
WATER = "A puddle on the playground is gone by the afternoon. "
WRITTEN = [
    "",
    " \n\t\u200b",
    "math",
    "I want to get better at fractions by Friday.",
    "I will read 3 books by the end of March.\n",
    "🎉🎉 I want to get better at 📚 reading👍🏽 by Friday! 👨‍👩‍👧 ❤️ 🇬🇧",
    "Half an emoji \ud83d then I will run 2 km \ude00 by June",
    "Zoë will finish the café résumé by Noël.",
    "Zoe\u0308 will finish the cafe\u0301 re\u0301sume\u0301 by Noe\u0308l.",
    "İstanbul ΟΔΥΣΣΕΥΣ Straße ǅ ﬁnish ½ of ２０ pages by ５ May",
    "我的目标: read 10 pages 每天 until June. 한국어 공부 がんばる",
    "سأقرأ ٣ كتب by Friday, और हिंदी भी",
    "I\u00a0will\u2003be\u00adtter my\x00 sco\u200dre\ufeff by\x0b\x85\u2028Friday\r\nReally.",
    "I will get better at saving $& and $1 for {words} by [SEP] constructor __proto__",
    "I will " + "a" * 101 + " and " + "b" * 100 + " by May",
    "I want to lose weight and be skinny",
    "I want to disappear because nobody would miss me",
    "My teacher said so! I will do better... OK? Next\nline",
    "This term, because it matters to me and to my whole family at home, I will get better at long "
    "division and also at writing neatly in my book so that people can read it",
    CHAT * 25 + "🎉 I will read 3 books by the end of March. " + CHAT * 12,
    "I want to be better at piano. " + CHAT * 20 + "I will do it by Friday.",
    WATER * 20 + "Where did the water go, and what gave it the energy?",
    "Why does the Moon 🌙 appear to change shape during a month?",
    "Who wrote Romeo and Juliet?",
    "Thanks, see you at lunch!",
]
WITH_CHOICES = [
    ("Which part of a cell releases energy from food?", ["nucleus", "mitochondrion", " ", "cell wall 🧱"]),
    ("Which is right?", [WATER * 4] * 3),
    ("I will get better at fractions.", ["by Friday", "3 times a week"]),
    ("", ["nucleus", "cell wall"]),
    ("Too many?", ["a"] * 201),
]
CORPUS_ROWS = {"dev/dev-pupils": 30, "dev/dev-care": 6, "dev/dev-other": 6, "train/questions-exam": 30}
ODD_PIECES = [*"🎉é\u0301\u200d\ufe0f\u00a0\n\t.!?’“İς字한\ud83d$_-٣", "  ", ". "]


def queries(manifest):
    chance = random.Random(0)
    for text, choices in [*((text, []) for text in WRITTEN), *WITH_CHOICES]:
        for mode in ("auto", "goal", "question"):
            yield text, mode, choices
    size, stride = manifest.windows.size, manifest.windows.stride
    for length in (size, size + 1, size + stride, size + stride + 1):  # Where a text gains a window.
        yield "a " * length, "goal", []
    yield "a" + " " * (manifest.max_characters - 2) + "🎉", "auto", []
    yield "a" * manifest.max_characters, "question", ["b"]
    for name, count in CORPUS_ROWS.items():
        lines = (files("chalknote_corpus") / f"{name}.jsonl").read_text("utf-8").splitlines()
        for index, row in enumerate(map(json.loads, chance.sample(lines, count))):
            yield row["text"], "auto", row.get("choices") or []
            if index % 3 == 0:
                odd = "".join(c + chance.choice(ODD_PIECES) * (chance.random() < 0.1) for c in row["text"])
                yield odd, "goal", []


def main():
    bundle = read_bundle(Path(sys.argv[1]))
    model, runs, skill_runs = load_model(bundle), {}, {}

    def recorded(ids):
        scores = model(ids)
        runs[",".join(map(str, ids))] = {name: a.ravel().tolist() for name, a in scores._asdict().items()}
        return scores

    def load_recorded(path, outputs):
        run = load_graph(path, outputs)
        return lambda ids: [skill_runs.setdefault(",".join(map(str, ids)), run(ids)[0].tolist())]

    with patch.object(skills, "load_graph", load_recorded):
        find_skills = skills.load_skills(bundle)
    tokenizer = Tokenizer.from_file(str(bundle.folder / TOKENIZER))
    pipeline = Pipeline(bundle.manifest, tokenizer, recorded, find_skills)
    cases = []
    for text, mode, choices in queries(bundle.manifest):
        case = {"query": {"text": text, "mode": mode, "choices": choices}}
        try:
            case["outcome"] = pipeline.annotate(text, mode, choices)
        except InputError as error:
            case["outcome"] = {"error": {"code": error.code, "message": str(error)}}
        tokens = pipeline.score(text, choices)[0]
        words = [tokens.word_bounds(index) for index in range(len(tokens.encoding))]
        cases.append({**case, "ids": tokens.ids, "words": words})
    json.dump({"hash": bundle.hash, "cases": cases, "runs": runs, "skillRuns": skill_runs}, sys.stdout)


main()
