"""What stops the build of the site."""

import pytest
from toys import CHAPTER, sources, toy_library

from blueprint.build import build
from blueprint.entries import BlueprintError


@pytest.fixture(scope="module")
def toy(lean, tmp_path_factory):
    return toy_library(lean, tmp_path_factory.mktemp("toy"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"\notready", "", "no result has the id toy.plan"),
        (r"\lean{double}", r"\lean{triple}", "def:double: the library has no triple"),
        (r"\lean{double}", r"\lean{double, step}", "split an entry of the cycle"),
        (r"\lean{double}", r"\lean{base}", "both def:double and toy.base describe base"),
        (r"\ref{def:double}", r"\ref{def:triple}", "broken reference to def:triple"),
        (r"\label{toy.gap}", r"\label{toy.other}\notready", "the result toy.gap has no entry"),
        (r"\label{toy.plan}", r"\label{toy.gap}", "two entries have the label toy.gap"),
        (r"\label{toy.plan}", "", "1.5 needs a title and a label"),
        ("One is two.", r"\leanok", "leanok is computed"),
        ("One is two.", r"\uses{toy.base}", "uses is computed"),
        ("One is two.", r"\empf{x}", r"unknown command \\empf"),
        ("[chapter]", "[book]", r"standing takes \[chapter\] or nothing"),
        (r"\begin{proof} Count. \end{proof}", "", "toy.base is not followed by the idea"),
    ],
)
def test_a_fault_in_the_text_stops_the_build(toy, tmp_path, old, new, message):
    (target := tmp_path / "web").mkdir()
    (target / "index.html").write_text("the last good site")
    with pytest.raises(BlueprintError, match=message):
        build(toy, sources(tmp_path, CHAPTER.replace(old, new)), target, measure=False)
    assert (target / "index.html").read_text() == "the last good site"


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (r"\input{toys}\input{more}", "the chapter more.tex is missing"),
        ("% \\input{toys}\n", "nothing inputs toys.tex"),
    ],
)
def test_a_missing_chapter_stops_the_build(toy, tmp_path, inputs, message):
    with pytest.raises(BlueprintError, match=message):
        build(toy, sources(tmp_path, inputs=inputs), tmp_path / "web", measure=False)
