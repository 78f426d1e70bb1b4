import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from whyso import InputError, Opinion, Review, Span, Summary
from whyso.output.writing import Format, destination, rendered

HOSTILE = [
    "<script>",
    "[a](b)",
    "**",
    "`",
    "\x1b[2J",
    "\x9b",
    "\n# ",
    "\u202e",
    "&lt;",
    "![",
    "\\",
    "_",
    "x",
    " ",
    "\u2028",
]
TEXTS = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=8).map(lambda parts: "a" + "".join(parts) + "z")


def summary_with(text, entity="Mug"):
    span = Span(entity, "text", 0, len(text), text, text)
    opinion = Opinion("Lid leaks", "lid", "complaint", (span,), (span,), (span,))
    return Summary(
        entity, "ok", (opinion,), (Review(entity, {"text": text}, rating=2), Review("2", {})), {"empty": 1}, "s"
    )


def test_text():
    assert rendered(summary_with("It drips."), Format.TEXT).splitlines() == [
        "Mug · 2 reviews (1 skipped: 1 empty)",
        "",
        "Complaints",
        "  Lid leaks  1  ██████████  1 disagrees",
        "    “It drips.”  #Mug ★2",
        "",
        "These opinions cover 50% of the reviews.",
        "",
    ]


@given(TEXTS)
def test_users_text_stays_text(text):
    summary = summary_with(text, entity=text)
    for form in Format:
        assert not {"\x1b", "\x9b", "\u2028"} & set(rendered(summary, form))
    assert json.loads(rendered(summary, Format.JSONL))["opinions"][0]["evidence"][0]["text"] == text

    def structure(of):
        tokens = MarkdownIt().parse(rendered(of, Format.MARKDOWN))
        return [part.type for token in tokens for part in [token, *(token.children or [])]]

    assert structure(summary) == structure(summary_with("plain"))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), destination(path, []) as out:
        out.write("new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_overwritten(tmp_path):
    (path := tmp_path / "reviews.jsonl").write_text("{}")
    with pytest.raises(InputError, match="also an input"), destination(path, [path]):
        pass
