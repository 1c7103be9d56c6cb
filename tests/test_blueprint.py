"""The site: what stops its build, how it marks unfinished work, and how a browser shows it."""

import functools
import json
import os
import shutil
import threading
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag

import pytest
from matplotlib.ft2font import FT2Font
from selenium import webdriver

from blueprint import assets
from blueprint.build import HERE, audited, build
from blueprint.entries import BlueprintError
from blueprint.library import Library
from harness.lean import catalogue
from harness.lean.project import Lean

CHAPTERS = sorted({file.stem for file in HERE.glob("src/*.tex")} - {"web", "overview"})

TOY = """import Formal.Foundation.Result
def double (n : Nat) := n + n
@[result "toy.base"] theorem base : double 1 = 2 := rfl
theorem step : double 1 = 2 := base
@[result "toy.text"] theorem text : 0 < double 1 ∧ "<b>&amp;</b>" ≠ "" :=
  ⟨step ▸ Nat.zero_lt_two, by decide⟩
theorem gap : 1 = 2 := sorry
@[result "toy.gap"] theorem viaGap : 1 = 2 := gap
"""

CHAPTER = r"""\chapter{Toys}\label{toys}
\begin{definition}[Doubling]\label{def:double}\lean{double} Twice. \end{definition}
\begin{lemma}[The base]\label{toy.base} See \ref{def:double}. \end{lemma}
\begin{proof} Count. \end{proof}
\begin{theorem}[Less \& more]\label{toy.text} $a<b$, and <i>x</i> \&amp; y. \end{theorem}
\begin{proof} Count again. \end{proof}
\begin{lemma}[A gap]\label{toy.gap} One is two. \end{lemma}
\begin{lemma}[A plan]\label{toy.plan}\notready Later. \end{lemma}
"""


class RememberingLibrary(Library):
    """Asks Lean once for each set of names."""

    described = {}

    def describe(self, names):
        if (key := frozenset(names)) not in self.described:
            self.described[key] = super().describe(names)
        return self.described[key]


def sources(folder, chapter=CHAPTER, inputs=r"\input{toys}"):
    (source := folder / "src").mkdir()
    preamble = (HERE / "src" / "web.tex").read_text().partition(r"\begin{document}")[0]
    body = rf"\begin{{document}}\progress {inputs}\end{{document}}"
    (source / "web.tex").write_text(preamble + body)
    (source / "toys.tex").write_text(chapter)
    return source


@pytest.fixture(scope="module")
def npm(unavailable):
    if not shutil.which("npm") and not (assets.CACHE / "mathjax").exists():
        unavailable("npm, which fetches MathJax, is not installed")


@pytest.fixture(scope="module")
def toy(lean, tmp_path_factory):
    root = tmp_path_factory.mktemp("toy")
    shutil.copy(lean.root / "lean-toolchain", root)
    (root / "lakefile.toml").write_text(
        f'name = "toy"\n[[require]]\nname = "formal-rl"\npath = {json.dumps(str(lean.root))}\n'
        '[[lean_lib]]\nname = "Toy"\n'
    )
    (root / "Toy.lean").write_text(TOY, encoding="utf-8")
    library = audited(Lean(root, lean.lake), "Toy")
    return RememberingLibrary(library.lean, library.name, library.results)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("sites")


@pytest.fixture(scope="module")
def toy_site(npm, toy, root):
    build(toy, sources(root), root / "toy", measure=False)
    return root / "toy"


@pytest.fixture(scope="module")
def site(npm, lean, root):
    lean.build("Formal")
    build(Library(lean, "Formal", catalogue.shipped()), HERE / "src", root / "book", measure=False)
    return root / "book"


@pytest.fixture(scope="module")
def chromium(unavailable):
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        unavailable("chromium or chromedriver is not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for argument in ["--headless", "--window-size=1400,900", "--disable-dev-shm-usage"]:
        options.add_argument(argument)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


@pytest.fixture(scope="module")
def visit(chromium, root):
    """Opens a page on loopback, and waits for its formulas and fonts. A failed request fails."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}/"

        def visit(page):
            chromium.get(origin + page.relative_to(root).as_posix())
            requests = chromium.execute_script("""return (async () => {
                await window.MathJax?.startup?.promise;
                document.body.offsetHeight;
                await document.fonts.ready;
                return performance.getEntriesByType("resource").map(entry => entry.name);
            })()""")
            assert all(request.startswith(origin) for request in requests)
            assert not [m for m in chromium.get_log("browser") if m["level"] == "SEVERE"]
            return lambda selector: chromium.execute_script(
                "return [...document.querySelectorAll(arguments[0])].map(e=>e.textContent.trim())",
                selector,
            )

        yield visit
        server.shutdown()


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


def test_unfinished_work_shows_as_such(toy_site, visit):
    marks = ["defined", "proved", "proved", "rests on sorry", "planned, not stated"]
    assert visit(toy_site / "toys.html")(".entry .mark") == marks
    assert visit(toy_site / "index.html")(".progress td")[1:5] == ["1", "2", "1", "1"]
    graph = visit(toy_site / "toys-graph.html")
    assert graph(".node.unproved text") == ["1.4 A gap"]
    assert graph(".node.planned text") == ["1.5 A plan"]


def test_edges_pass_through_unmarked_lemmas_and_are_reduced(toy_site, visit):
    edges = visit(toy_site / "toys-graph.html")(".edge title")
    assert sorted(edges) == ["def:double->toy.base", "toy.base->toy.text"]


@pytest.mark.parametrize(
    ("words", "drawn"), [("Count.", []), (r"By \ref{toy.base}.", ["toy.base"])]
)
def test_a_graph_draws_the_outside_theorems_that_its_chapter_cites(
    npm, toy, root, visit, words, drawn
):
    split = CHAPTER.replace(r"\begin{theorem}", r"\chapter{More}\label{more}\begin{theorem}")
    (folder := root / f"cites-{len(drawn)}").mkdir()
    build(toy, sources(folder, split.replace("Count again.", words)), folder / "web", measure=False)
    assert visit(folder / "web" / "more-graph.html")(".outside > title") == drawn
    assert visit(folder / "web" / "more.html")(".uses a, .turn a") == ["The base", "← Toys"]
    assert visit(folder / "web" / "toys.html")(".turn a") == ["More →"]


def test_punctuation_stays_with_its_formula(toy_site, visit):
    assert visit(toy_site / "toys.html")(".unbroken") == ["a<b,"]


def test_markup_in_statements_stays_text(toy_site, visit):
    page = visit(toy_site / "toys.html")
    assert '0 < double 1 ∧ "<b>&amp;</b>" ≠ ""' in page('[data-entry="toy.text"] pre')[0]
    assert "<i>x</i> &amp; y" in page('[id="toy.text"] p')[0]
    assert page('[id="toy.text"] h3') == ["Theorem 1.3 Less & more"]
    assert page('[id="toy.text"] mjx-assistive-mml') == ["a<b"]
    assert '"<b>&amp;</b>"' in visit(toy_site / "source-Toy.html")("#L-5")[0]


def test_the_browser_notices_a_failed_request(root, visit):
    (root / "broken.html").write_text('<link rel="icon" href="data:,"><img src="absent.png">')
    with pytest.raises(AssertionError, match="absent.png"):
        visit(root / "broken.html")


def typeset(visit, file):
    page, text = visit(file), file.read_text(encoding="utf-8")
    assert len(page("mjx-container")) == text.count(r"\(") + text.count(r"\[") > 0
    assert page("mjx-merror") == []
    return page


def test_the_browser_notices_a_broken_formula(toy_site, visit):
    text = (toy_site / "toys.html").read_text(encoding="utf-8")
    (toy_site / "broken.html").write_text(text.replace(r"\lt", r"\lss"), encoding="utf-8")
    with pytest.raises(AssertionError, match="Undefined control sequence"):
        typeset(visit, toy_site / "broken.html")


def test_the_front_page_lists_each_chapter(site, visit):
    assert len(typeset(visit, site / "index.html")(".progress td:first-child")) == len(CHAPTERS)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_shows_its_formulas_statements_and_graph(site, visit, chapter):
    page = typeset(visit, site / f"{chapter}.html")
    results = [r for r in catalogue.shipped() if r["id"].startswith(f"{chapter}.")]
    shown = dict(zip(page(".id"), page("details[open] summary + .lean"), strict=True))
    assert shown == {result["id"]: result["statement"] for result in results}
    assert set(marks := page(".entry .mark")) == {"defined", "proved"}
    graph = visit(site / f"{chapter}-graph.html")
    assert len(graph(".node:not(.outside)")) == len(marks)
    assert graph(".edge")


@pytest.fixture
def too_wide(chromium, visit):
    """Opens a page on a phone's screen, and lists the parts that are cut off or scroll sideways."""
    screen = {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def too_wide(page):
        visit(page)
        return chromium.execute_script("""
            for (const details of document.querySelectorAll("details")) details.open = true;
            return [...document.querySelectorAll("html, .entry, .displaymath, .scroll, pre")]
                .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.id || e.tagName)""")

    yield too_wide
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.mark.parametrize("page", ["index", *CHAPTERS])
def test_a_page_fits_a_phone(site, too_wide, page):
    assert too_wide(site / f"{page}.html") == []


def test_a_long_formula_shrinks_where_a_long_word_overflows(toy_site, too_wide):
    text = (toy_site / "toys.html").read_text(encoding="utf-8")
    text = text.replace(r"\lt", r"\lt a" * 30).replace("One is two.", "w" * 60)
    (toy_site / "wide.html").write_text(text, encoding="utf-8")
    assert too_wide(toy_site / "wide.html") == ["HTML", "toy.gap"]


def test_the_fonts_have_every_symbol_of_the_library(site, lean):
    glyphs = {chr(c) for font in site.glob("fonts/*.ttf") for c in FT2Font(font).get_charmap()}
    files = lean.root.glob("Formal/**/*.lean")
    symbols = {symbol for file in files for symbol in file.read_text(encoding="utf-8")}
    assert symbols > set("⬝ᵥ")
    assert symbols - glyphs == {"\n"}


def test_the_site_opens_without_a_server(site, chromium):
    chromium.get((site / "dq.html").as_uri())
    fonts = chromium.execute_script("""return (async () => {
        await MathJax.startup.promise;
        await document.fonts.ready;
        return [...document.fonts].filter(f => f.status == "loaded").map(f => f.family);
    })()""")
    assert {"Code", "Symbols", "MJXTEX"} <= set(fonts)


def test_a_statement_links_to_its_line_of_source(toy_site, visit, chromium):
    visit(toy_site / "toys.html")
    chromium.find_element("css selector", '[data-entry="toy.gap"] .source').click()
    assert "theorem viaGap" in chromium.find_element("css selector", ":target").text


class Links(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.ids, self.links = {""}, set()
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.ids |= {value for key, value in attrs if key == "id"}
        self.links |= {value for key, value in attrs if key in ("href", "xlink:href", "src")}


def test_every_link_leads_somewhere_in_the_site(site):
    pages = {page.name: Links(page) for page in site.glob("*.html")}
    for name, page in pages.items():
        for link in page.links - {"data:,"}:
            file, fragment = urldefrag(unquote(link))
            assert (site / (file or name)).is_file(), (name, link)
            assert not fragment or fragment in pages[file or name].ids, (name, link)


def test_the_cache_follows_its_inputs(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "CACHE", tmp_path)
    assert assets.cached("x", ["a"], lambda: b"1").read_bytes() == b"1"
    assert assets.cached("x", ["a"], lambda: b"2").read_bytes() == b"1"
    assert assets.cached("x", ["b"], lambda: b"3").read_bytes() == b"3"
    assert len(list((tmp_path / "x").iterdir())) == 1


def test_hunts_give_a_ratio_or_a_counterexample(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "CACHE", tmp_path)
    results = {result["id"]: result for result in catalogue.shipped()}
    bound = assets.hunted(results["dq.bias_explicit"])
    refuted = assets.hunted(results["dq.refute.remainder"])
    assert 0 < bound["ratio"] <= 1 and bound["counterexample"] is None
    assert refuted["ratio"] is None and "M.remainder" in refuted["counterexample"]
