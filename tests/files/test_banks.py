import io
import re
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from chalknote import InputError
from chalknote.files.gift import write_gift
from chalknote.files.moodle import write_moodle

# Questions, those with choices, and those with a picture or sound, counted in each file's source.
COUNTS = {
    "blooket_spanish.csv": (50, 50, 0),
    "gift_giftFormatPhpExamples.gift": (10, 6, 0),
    "gift_matching1.gift": (2, 2, 0),
    "gift_multiLineFeedback1.gift": (2, 2, 0),
    "gift_options1.gift": (14, 9, 0),
    "kahoot_template.xlsx": (1, 1, 0),
    "kahoot_template_2.xlsx": (0, 0, 0),
    "moodle_aiken.txt": (2, 2, 0),
    "moodle_gift_examples.txt": (43, 26, 0),
    "moodle_gift_questions.txt": (9, 6, 0),
    "moodle_multianswer.xml": (1, 1, 1),
    "moodle_multichoice.xml": (1, 1, 1),
    "moodle_old_image_tag.xml": (2, 2, 2),
    "moodle_truefalse.xml": (2, 2, 2),
    "qti_1.2.zip": (3, 3, 2),
    "qti_1.2_canvas.zip": (4, 3, 0),
    "qti_1.2_choice.xml": (4, 4, 2),
    "qti_2.1.zip": (5, 3, 2),
    "qti_2.1_choice.xml": (1, 1, 1),
    "qti_2.2.zip": (5, 4, 1),
    "quizizz_vocab.xlsx": (86, 86, 0),
}
MOODLE = """<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  <!-- a comment -->
  <question type="description"><questiontext><text>Read on.</text></questiontext></question>
  <question type="multichoice">
    <name><text>Water</text></name>
    <questiontext format="html"><text><![CDATA[<p>What is H<sub>2</sub>O?</p><p>Choose&nbsp;one.</p>]]></text>
    </questiontext>
    <answer><text>Water</text><feedback><text>Yes</text></feedback></answer>
    <answer><text>Salt</text></answer>
    <tags><tag><text>unit 3</text></tag></tags>
  </question>
  <question type="category"><category><text>$course$/top/Space</text></category></question>
  <question type="cloze">
    <questiontext><text>The Sun is a {1:MC:=star#Yes~%50%planet} and weighs {1:NM:=2:1}.</text></questiontext>
  </question>
  <question type="matching">
    <questiontext format="markdown"><text>Match **each** one.</text></questiontext>
    <subquestion><text>Sun</text><answer><text>star</text></answer></subquestion>
  </question>
</quiz>
"""
QTI_ITEM = """<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p2" identifier="{0}"><itemBody>
<p>Ice is <textEntryInteraction/> <!-- a note -->than water.</p><choiceInteraction><prompt>Why?</prompt>
<simpleChoice>It is {0}<feedbackInline>Yes</feedbackInline></simpleChoice></choiceInteraction>
</itemBody></assessmentItem>"""

words = st.text("ab é😀{}=~#:\\<>&%-[]", min_size=1).map(lambda text: " ".join(f"w{text}w".split()))
banks = st.lists(st.tuples(words, st.lists(words, min_size=2, max_size=4)), min_size=1, max_size=4)


def as_gift(bank):
    def escaped(text):
        return re.sub(r"[\\:#={}~]", r"\\\g<0>", text)

    return "\n".join(
        f"// [tag:mine]\n[plain]{escaped(stem)}{{{' '.join('~' + escaped(choice) for choice in choices)}}}\n"
        for stem, choices in bank
    )


def as_moodle(bank):
    def holder(name, text):
        return f'<{name} format="plain_text"><text>{escape(text)}</text></{name}>'

    questions = (
        holder("questiontext", stem) + "".join(holder("answer", choice) for choice in choices)
        for stem, choices in bank
    )
    return (
        "<quiz>"
        + "".join(f'<question type="multichoice">{body}</question>' for body in questions)
        + "</quiz>"
    )


def as_aiken(bank):
    return "".join(
        "\n".join([stem, *map("{}) {}".format, "ABCD", choices), "ANSWER: A\n"]) for stem, choices in bank
    )


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def questions(document):
    return [(item.text, list(item.choices)) for item in document.items]


def tagged(name, text, labels, category=""):
    out = io.BytesIO()
    if name.endswith(".xml"):
        write_moodle(text.encode(), iter(labels), category, out)
    else:
        write_gift(text, iter(labels), category, out)
    return out.getvalue().decode()


@pytest.mark.parametrize("name", COUNTS)
def test_every_question_in_other_tools_files_comes_out(read, quiz_files, name):
    items = read(name, (quiz_files / name).read_bytes()).items
    with_choices, with_pictures = (
        sum(bool(item.choices) for item in items),
        sum(item.picture for item in items),
    )
    assert (len(items), with_choices, with_pictures) == COUNTS[name]
    for item in items:
        assert item.text
        assert not re.search(
            r"</|<(p|img|br)\b|&\w+;|\[html\]|%\d+%|\{\d|::", " ".join([item.text, *item.choices])
        )


@given(bank=banks, form=st.sampled_from([("a.gift", as_gift), ("a.xml", as_moodle), ("a.txt", as_aiken)]))
def test_a_written_bank_reads_back(read, bank, form):
    name, write = form
    assert questions(read(name, write(bank))) == bank


@given(
    bank=banks,
    form=st.sampled_from([("a.gift", as_gift), ("a.xml", as_moodle)]),
    labels=st.lists(words, max_size=3),
    category=st.sampled_from(["", "Tagged", "7A/7B"]),
)
def test_tagging_keeps_the_questions_and_a_second_run_changes_nothing(read, bank, form, labels, category):
    name, write = form
    once = tagged(name, write(bank), [labels] * len(bank), category)
    assert questions(read(name, once)) == bank
    assert once.count("chalknote:") == len(labels) * len(bank)
    assert tagged(name, once, [labels] * len(bank), category) == once


def test_moodle_xml_loses_its_markup_and_feedback(read):
    document = read("a.xml", MOODLE)
    assert questions(document) == [
        ("What is H2O? Choose one.", ["Water", "Salt"]),
        ("The Sun is a _____ and weighs _____.", ["star", "planet"]),
        ("Match each one.", ["Sun → star"]),
    ]
    assert document.notes == ["Left untagged: 1 description, from line 4."]


def test_moodle_xml_gains_tags_and_nothing_else():
    stale = tagged("a.xml", MOODLE, [["LS1"]] * 3)
    quiz = etree.fromstring(tagged("a.xml", stale, [["PS1", "scale"], ["ESS1"], []]).encode())
    assert quiz.xpath("//tag/text/text()") == ["unit 3", "chalknote:PS1", "chalknote:scale", "chalknote:ESS1"]
    source = etree.fromstring(MOODLE.encode())
    for tree in (quiz, source):
        etree.strip_elements(tree, "tags")
    assert etree.tostring(quiz) == etree.tostring(source)
    assert "<![CDATA[<p>What" in stale


def test_a_category_of_their_own_keeps_the_banks_categories_inside_it():
    quiz = etree.fromstring(tagged("a.xml", MOODLE, [[]] * 3, "New").encode())
    assert quiz.xpath("//category/text/text()") == ["$course$/top/New", "$course$/top/New/Space"]
    assert quiz.find("question").get("type") == "category"


def test_gift_gains_one_comment_a_question_and_keeps_the_rest():
    above, below = "$CATEGORY: Space\r\n\r\n// [id:q1] [tag:mine]", "\r\n::Sun::Is it hot?{T}\r\n\r\nNote"
    source = f"{above} [tag:chalknote:LS1]{below}"
    assert tagged("a.gift", source, [["ESS1"]]) == (f"{above}\r\n// [tag:chalknote:ESS1]{below}")


def test_a_qti_package_is_read_in_its_tests_order(read):
    links = '<assessmentItemRef href="../b.xml"/><assessmentItemRef href="../a.xml"/>'
    test = f"<assessmentTest>{links}</assessmentTest>"
    files = {"a.xml": QTI_ITEM.format("a"), "b.xml": QTI_ITEM.format("b"), "tests/test.xml": test}
    stem = "Ice is _____ than water. Why?"
    assert questions(read("a.zip", zipped(files))) == [(stem, ["It is b"]), (stem, ["It is a"])]


def test_qti_1_gives_its_stem_and_choices(read):
    source = """<!DOCTYPE questestinterop SYSTEM "absent.dtd"><questestinterop><item ident="q"><presentation>
    <material><mattext texttype="text/html">&lt;b&gt;Which&lt;/b&gt;?</mattext><matimage/></material>
    <response_lid><render_choice><response_label><material><mattext>a &lt;b&gt;</mattext></material>
    </response_label></render_choice></response_lid></presentation></item></questestinterop>"""
    (item,) = read("a.xml", source).items
    assert (item.id, item.text, item.choices, item.picture) == ("q", "Which?", ["a <b>"], True)


@pytest.mark.parametrize("value", ['SYSTEM "{}"', '"ha ha"'])
def test_entities_are_never_followed(read, tmp_path, value):
    (secret := tmp_path / "secret.txt").write_text("private")
    declaration = f"<!DOCTYPE quiz [<!ENTITY e {value.format(secret.as_uri())}>]>"
    with pytest.raises(InputError, match="entities"):
        read("a.xml", declaration + as_moodle([("X", [])]).replace("X", "&e;"))


def test_a_zip_past_the_limit_is_refused_before_it_is_unzipped(read, monkeypatch):
    monkeypatch.setattr("chalknote.files.archive.MOST_UNZIPPED_BYTES", 2**20)
    with pytest.raises(InputError, match="1 MB when unzipped"):
        read("a.zip", zipped({"a.xml": b" " * (2**20 + 1)}))


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.xml", MOODLE.replace("</name>", ""), "line 12"),
        ("a.xml", MOODLE[:300], "cut short"),
        ("a.xml", "<html/>", "neither Moodle XML nor QTI"),
        ("a.gift", "One?{T}\n\n// two\nTwo?{=a ~b\n", "line 3"),
        ("a.gift", "One?{T}\nTwo?{F}\n", "empty line between questions"),
        ("a.txt", "One?\nA) x\nC) y\nANSWER: A\n", "line 3"),
        ("a.zip", zipped({"items/q.xml": "<assessmentItem>\n<p></i>"}), "items/q.xml, line 2"),
        ("a.docx", zipped({"word/document.xml": "<a/>"}), "office program"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_damaged_bank_is_refused_with_the_place(read, name, content, place):
    with pytest.raises(InputError, match=place):
        read(name, content, "question")
