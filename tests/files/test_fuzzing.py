"""Whatever is done to a file, it is read and written back, or refused with a message."""

import io
import os
import random
import zipfile

import pytest

from chalknote import InputError
from chalknote.batch.outputs import TAGGED, Output
from chalknote.files.table_output import write_xlsx

ROUNDS = int(os.environ.get("CHALKNOTE_FUZZ_ROUNDS", "120"))
SIGNS = [
    *(sign.encode() for sign in '{}=~#:\\"\n\r\t,;<>&[]%/ é'),
    *(b"\n\n", b"//", b"::", b"->", b"\xff", b"\0", b"\\ud83d", b"A) ", b"1. ", b"<!--", b"</text>", b"9999"),
    *(b"$CATEGORY:", b"ANSWER: A\n", b"[markdown]", b"<b>", b"&#0;", b"\xe2\x80\xa8", b"\x0c"),
]
QTI = (
    '<assessmentItem identifier="a"><itemBody><p>Why <b>is</b> it?</p><img src="a.png"/>'
    "<choiceInteraction><simpleChoice>Yes</simpleChoice></choiceInteraction></itemBody></assessmentItem>"
)
SEEDS = {
    "a.csv": 'Title\nName,Class,Goal\nPupil 1,7A,"Run, far"\nPupil 2,7B,Swim\n',
    "b.csv": "Question;Option 1;Option 2\nWhy <b>so</b>?;Yes;No\n",
    "a.tsv": "Timestamp\tWhy is it?\tWhy is it? [Score]\n9:00\tYes\t1\n",
    "a.jsonl": '{"question": "Why?", "choices": ["a", "b"], "id": 1e3}\n"How?"\n',
    "a.txt": "1. Why?\nA) Yes\nB) No\nANSWER: A\n\n2. How?\na) So b) Thus\n",
    "a.gift": "$CATEGORY: a\n\n// [id:x]\n::N::[html]<p>Why</p>{=a#b ~%50%c}\n\n"
    "Match{=a->b =c->d}\n\nIt {T} is",
    "a.xml": '<quiz><question type="cloze"><questiontext format="html">'
    "<text><![CDATA[<p>A {1:MC:=b#c~d}</p>]]></text></questiontext>"
    "<answer><text>e</text></answer><tags><tag><text>t</text></tag></tags></question></quiz>",
    "b.xml": QTI,
    "c.xml": "<questestinterop><item><presentation><material>"
    "<mattext texttype='text/html'>&lt;p&gt;Why?</mattext></material>"
    "<response_label><mattext>Yes</mattext></response_label></presentation></item></questestinterop>",
}


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        insert = chance.choice([b"", chance.choice(SIGNS), data[chance.randrange(len(data) + 1) :][:30]])
        data = data[:start] + insert + data[start + chance.choice([0, 0, 1, 8]) :]
    return data


def mutated_zip(parts, chance):
    victim = chance.choice([name for name in parts if "theme" not in name and "docProps" not in name])
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, mutated(content, chance) if name == victim else content)
    return mutated(data.getvalue(), chance) if chance.random() < 0.3 else data.getvalue()


@pytest.mark.parametrize("name", [*SEEDS, "a.xlsx", "a.zip"])
def test_a_mutated_file_is_read_or_refused(read, annotator, name):
    chance = random.Random(name)
    write_xlsx(read("a.csv", SEEDS["a.csv"]), ["New"], iter([["x"], ["y"]]), book := io.BytesIO())
    archive = zipfile.ZipFile(book)
    parts = {
        "a.zip": {"a.xml": QTI.encode()},
        "a.xlsx": {part: archive.read(part) for part in archive.namelist()},
    }
    answer = {"kind": "other", "goal": None, "question": None, "status": "blank", "corrected": False}
    read_whole = 0
    for _ in range(ROUNDS):
        data = mutated_zip(parts[name], chance) if name in parts else mutated(SEEDS[name].encode(), chance)
        try:
            document = read(name, data, chance.choice([None, None, "goal", "question"]))
            suffix = chance.choice([".csv", ".jsonl", ".xlsx", *TAGGED.get(document.format, ()) * 3])
            Output(document, annotator.manifest, suffix).write(
                [answer] * len(document.items), out := io.BytesIO()
            )
        except InputError as refusal:
            assert str(refusal).endswith((".", "?"))
            continue
        read_whole += 1
        assert len({item.id for item in document.items}) == len(document.items)
        if suffix in TAGGED.get(document.format, ()):
            assert read(name, out.getvalue()).items == document.items
    assert read_whole
