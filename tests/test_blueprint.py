"""The site: how it marks unfinished work, and how a browser shows it."""

import functools
import os
import shutil
import threading
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag

import pytest
from matplotlib.ft2font import FT2Font
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from toys import CHAPTER, sources, toy_library

from blueprint import assets, hunts
from blueprint.build import HERE, build
from blueprint.library import Library
from harness.lean import catalogue

CHAPTERS = sorted({file.stem for file in HERE.glob("src/*.tex")} - {"web", "overview"})


@pytest.fixture(scope="module")
def npm(unavailable):
    if not shutil.which("npm") and not (assets.CACHE / "mathjax").exists():
        unavailable("npm, which fetches MathJax, is not installed")


@pytest.fixture(scope="module")
def toy(lean, tmp_path_factory):
    return toy_library(lean, tmp_path_factory.mktemp("toy"))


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
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture(scope="module")
def visit(chromium, root):
    """Opens a page on loopback, and waits for its formulas and fonts. A failed request fails."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}/"

        def visit(page, suffix=""):
            if suffix:  # A new fragment alone would not load the page again.
                chromium.get("about:blank")
            chromium.get(origin + page.relative_to(root).as_posix() + suffix)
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


def test_unfinished_work_shows_as_such(toy_site, visit):
    marks = ["defined", "proved", "proved", "rests on sorry", "planned, not stated"]
    assert visit(toy_site / "toys.html")(".entry .mark") == marks
    assert visit(toy_site / "index.html")("tfoot td")[1:6] == ["2", "0", "1", "1", "1"]
    graph = visit(toy_site / "toys-graph.html")
    assert graph(".node.unproved text") == ["Lemma 1.4", "A gap", "(rests on sorry)"]
    assert graph(".node.planned text") == ["Lemma 1.5", "A plan", "(planned, not stated)"]
    assert graph(".node.main text") == ["Theorem 1.3 ✓", "Less & more", "[paper: Lemma 7]"]
    assert "planned, not stated" in visit(toy_site / "search.html", "?q=toy.plan")("small")[0]


def test_edges_pass_through_unmarked_lemmas_and_are_reduced(toy_site, visit):
    edges = visit(toy_site / "toys-graph.html")(".edge title")
    assert sorted(edges) == ["def:double->toy.base", "toy.base->toy.text"]


def test_a_graph_accounts_for_all_that_its_chapter_uses_directly(npm, toy, root, visit):
    split = CHAPTER.replace(r"\section{Second}", r"\chapter{More}\label{more}")
    (folder := root / "split").mkdir()
    build(toy, sources(folder, split), folder / "web", measure=False)
    graph = visit(folder / "web" / "more-graph.html")
    assert graph(".outside > title") == ["toy.base"]
    assert graph(".left-out a") == ["Doubling"]
    page = visit(folder / "web" / "more.html")
    assert page(".mentions a") == ["Doubling"]
    assert page(".uses a, .turn a") == ["The base", "← Toys"]
    assert page(".context") == []
    assert visit(folder / "web" / "toys.html")(".turn a") == ["More →"]


def reached(edges, start):
    """All that a path leads to from `start`, where `edges` gives each node's neighbours."""
    seen, todo = set(), [start]
    while todo:
        new = set(edges.get(todo.pop(), ())) - seen
        seen |= new
        todo += new
    return seen


def arrows(graph):
    """For each box of a graph's page, the boxes from which an arrow leads to it."""
    sources = {label: [] for label in graph(".node > title")}
    for source, target in (title.split("->") for title in graph(".edge > title")):
        sources[target].append(source)
    return sources


def click(chromium, selector):
    chromium.find_element("css selector", selector).click()


def test_choosing_a_box_lights_up_what_it_rests_on(site, visit, chromium):
    graph = visit(site / "drl-graph.html")
    box = "//*[*[local-name()='title']='drl.theorem6']"
    chromium.find_element("xpath", box).click()
    lit = set(graph(".node.lit > title"))
    assert lit == {"drl.theorem6", *reached(arrows(graph), "drl.theorem6")}
    assert "thm:berry" in lit and "drl.wald" not in lit
    assert "[paper: Theorem 6]" in graph(".chosen.main text")
    assert len(graph(".counterexample polygon")) == 3 and not graph(".theorem polygon")
    chromium.find_element("xpath", box).click()
    assert chromium.current_url.endswith("drl.html#drl.theorem6")


def test_a_graph_fits_the_window_and_zooms(site, visit, chromium):
    def size():
        return chromium.find_element("css selector", "g.graph").rect

    visit(site / "textbook-graph.html")
    fitted, (width, height) = size(), chromium.execute_script("return [innerWidth, innerHeight]")
    assert fitted["x"] + fitted["width"] <= width
    assert height / 2 < fitted["y"] + fitted["height"] <= height
    click(chromium, "#in")
    assert size()["height"] > 1.4 * fitted["height"]
    click(chromium, "#fit")
    assert size() == fitted


FIRST_FOUND = {
    "plugin.sharp": "plugin.html#plugin.sharp",
    "Formal.TD.theorem3b": "td.html#td.theorem3b",
    "theorem 3(b)": "td.html#td.theorem3b",
    "Berry-Esseen": "foundation.html#thm:berry",
    "Bernstein": "chains.html#thm:concentration",
    "Dobrushin": "source-Formal.Chain.Contraction.html#L-",
    "irreducibility": "chains.html#def:irreducible",
    "reversibility": "chains.html#def:gap",
    "Dirichlet form": "chains.html#def:gap",
    "spectral gap": "chains.html#def:gap",
    "hitting times": "chains.html#def:hitting",
    "entropy": "chains.html#def:entropy",
    "KL": "chains.html#def:entropy",
    "Pinsker's inequality": "chains.html#lem:pinsker",
    "advantage": "policy.html#def:advantage",
}


def test_the_search_finds_the_right_page_first(site, visit, chromium):
    visit(site / "search.html")
    for query, address in FIRST_FOUND.items():
        first = chromium.execute_script(
            """const input = document.getElementById("query");
            input.value = arguments[0];
            input.dispatchEvent(new Event("input"));
            return document.querySelector("#found a").href""",
            query,
        )
        assert address in first, query


def test_the_search_starts_on_any_page_and_needs_no_server(toy_site, chromium):
    def found():
        return [link.text for link in chromium.find_elements("css selector", "#found a")]

    chromium.get((toy_site / "index.html").as_uri())
    chromium.find_element("css selector", "nav [type=search]").send_keys("dobrushin", Keys.ENTER)
    assert WebDriverWait(chromium, 20).until(lambda _: found()) == ["wide"]
    chromium.find_element("id", "query").send_keys(" <b>(")
    assert found() == [] and chromium.find_element("id", "count").text == "Nothing found."


def test_an_entry_opened_by_its_link_shows_what_holds_for_it(toy_site, visit, chromium):
    def shown(label):
        page = visit(toy_site / "toys.html", f"#{label}")
        WebDriverWait(chromium, 20).until(lambda _: page(".context[open] mjx-container"))
        assert len(page(".context[open]")) == 1
        return page(":target .context")[0]

    assert "Always n≥0" in (first := shown("toy.base")) and "all is even" in first
    assert "Always n≥0" in (second := shown("toy.text")) and "all is even" not in second


def test_copying_a_statement_keeps_its_formulas(toy_site, visit, chromium):
    visit(toy_site / "toys.html")
    copied = chromium.execute_script("""
        getSelection().selectAllChildren(document.querySelector('[id="toy.text"] > p'));
        const clipboardData = new DataTransfer();
        document.dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
        return clipboardData.getData("text/plain")""")
    assert r"$a\lt b$, and <i>x</i>" in copied


def test_the_first_key_offers_to_skip_the_contents(toy_site, visit, chromium):
    visit(toy_site / "toys.html")
    ActionChains(chromium).send_keys(Keys.TAB, Keys.ENTER).perform()
    assert chromium.switch_to.active_element.tag_name == "main"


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


def test_the_front_page_lists_each_chapter_and_counts_the_results(site, visit):
    page, count = typeset(visit, site / "index.html"), len(catalogue.shipped())
    assert len(page(".progress tbody tr")) == len(CHAPTERS)
    assert page("tfoot td")[1] == str(count) and f"has {count} results" in page("h1 ~ p")[0]
    for theorem in ("dq.bias", "td.theorem3a", "plugin.theorem3", "drl.theorem6"):
        assert page(f'td a[href$="#{theorem}"]')
    assert page("#what-a-hunt-is")  # Each verdict links there.


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_shows_its_formulas_statements_and_graph(site, visit, too_wide, chapter):
    page = typeset(visit, site / f"{chapter}.html")
    results = [r for r in catalogue.shipped() if r["id"].startswith(f"{chapter}.")]
    shown = dict(zip(page(".id"), page("details[open] summary + .lean"), strict=True))
    assert shown == {result["id"]: result["statement"] for result in results}
    assert set(marks := page(".entry .mark")) == {"defined", "proved"}
    assert too_wide() == []
    graph = visit(site / f"{chapter}-graph.html")
    assert too_wide() == []
    assert len(graph(".node:not(.outside)")) == len(marks)
    # The catalogue has its own record of what each result uses.
    uses, drawn = {r["id"]: r["uses"] for r in catalogue.shipped()}, arrows(graph)
    assert any(drawn.values())
    for box in drawn:
        assert reached(uses, box) & drawn.keys() <= reached(drawn, box), box
    for result in results:
        assert set(result["uses"]) <= drawn.keys()


@pytest.fixture
def too_wide(chromium, visit):
    """Makes the screen a phone's, and lists the parts that are cut off or scroll sideways."""
    screen = {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def too_wide(page=None):
        if page:
            visit(page)
        return chromium.execute_script("""
            for (const details of document.querySelectorAll("details")) details.open = true;
            return [...document.querySelectorAll("html, .entry, .displaymath, .scroll, pre")]
                .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.id || e.tagName)""")

    yield too_wide
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.mark.parametrize("page", ["index", "sources", "search"])
def test_a_page_fits_a_phone(site, too_wide, page):
    assert too_wide(site / f"{page}.html") == []


def test_a_phone_has_a_chapter_s_contents_and_hanging_indents(site, too_wide, chromium):
    too_wide(site / "linear.html")
    link = chromium.find_element("css selector", '.within [href$="#linear.lsvi_ucb"]')
    assert not link.is_displayed()
    click(chromium, '[for="menu"]')
    link.click()
    top, first, wrapped = WebDriverWait(chromium, 20).until(
        lambda _: chromium.execute_script("""
            if (!document.querySelector(":target .context[open]")) return null;
            const range = document.createRange();
            const line = document.querySelector('[data-entry="linear.lsvi_ucb"] .line');
            range.selectNodeContents(line);
            const [first, ...others] = range.getClientRects();
            const wrapped = others.find((box) => box.top >= first.bottom - 1);
            return [document.querySelector(":target").getBoundingClientRect().top,
                first.left, wrapped.left]""")
    )
    assert 0 <= top < 50 and wrapped > first + 20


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


def test_names_link_to_their_declarations_and_sources_link_back(toy_site, visit, chromium):
    page = visit(toy_site / "toys.html")
    assert page('[data-entry="toy.base"] pre a') == ["base", "double"]
    click(chromium, '[data-entry="toy.base"] pre a:last-of-type')
    assert page(":target")[0].startswith("def double")
    assert page('#L-10 a[href$="#L-2"]') == ["double"]  # It follows a character of two units.
    click(chromium, ":target .back")
    assert chromium.current_url.endswith("toys.html#def:double")


def test_sources_have_titles_and_link_their_imports(site, visit):
    page = visit(site / "sources.html")
    assert "Formal/Chain" in page("h2") and "The headline theorems" in page(".modules td")
    assert "Formal.TD.Rates" in visit(site / "source-Formal.TD.LowerBound.html")("pre a")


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


def test_an_entry_shows_the_verdict_of_its_hunt(npm, toy, root, visit, monkeypatch):
    plain = {"negates": False, "cause": None, "ratio": None, "models": 1200, "counterexample": None}
    found = {
        "toy.base": plain | {"verdict": "held", "ratio": 0.25},
        "toy.text": plain | {"verdict": "inconclusive", "cause": "a side was 0."},
        "toy.gap": hunts.run(next(r for r in toy.results if r["id"] == "toy.gap")),
    }
    monkeypatch.setattr(assets, "measured", lambda *_: ({}, found))
    (folder := root / "hunted").mkdir()
    build(toy, sources(folder), folder / "web")
    page = visit(folder / "web" / "toys.html")
    held, inconclusive, refuted = page(".hunt")
    assert "Held on the 1,200 models" in held and "Inconclusive: a side was 0." in inconclusive
    assert "Refuted" in refuted and "1 = 2" in page(".hunt + pre")[0]
    assert len(page(".tightness")) == 1 and "0.25" in page('[data-entry="toy.base"] .tightness')[0]
