"""The page in Chromium."""

import shutil
from itertools import combinations

import pytest

from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.rendering import render

from .samples import NEWS, document

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def tab():
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", *OFFLINE])
        yield browser.new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Open a page, and fail if it logs an error or asks for anything but itself."""
    file, seen = tmp_path / "page.html", []

    def note(event):
        seen.append(getattr(event, "url", event))

    def show(page):
        file.write_text(page, "utf-8")
        tab.mouse.move(0, 0)
        tab.goto(file.as_uri())
        return tab

    events = ("request", "pageerror", "console")
    for event in events:
        tab.on(event, note)
    yield show
    for event in events:
        tab.remove_listener(event, note)
    assert set(seen) == {file.as_uri()}


def words(page, selector=".nugget"):
    """The trigger of each visible nugget."""
    script = "labels => labels.map(e => [...e.closest('.group').querySelectorAll('.words')].map(w => w.textContent))"
    return ["".join(parts) for parts in page.locator(f"{selector} .label:visible").evaluate_all(script)]


def lit(page):
    """By what is painted, not by a class name."""
    script = """labels => labels.filter(e => getComputedStyle(e).outlineStyle === 'solid')
        .map(e => e.closest('.group').querySelector('.words').textContent)"""
    return page.locator(".label").evaluate_all(script)


def style(page, caption, name):
    return page.locator(".label", has_text=caption).first.evaluate(f"e => getComputedStyle(e).{name}")


def test_hovering_lights_a_hopper_within_its_document(show):
    page = show(render(NEWS))
    assert lit(page) == []
    page.get_by_text("arrested", exact=True).hover()
    assert lit(page) == ["arrested", "arrest"]
    assert page.locator("#details").inner_text() == "Justice.Arrest-Jail · Actual · hopper 1"
    page.get_by_text("murdered").hover()
    assert lit(page) == ["murdered", "murdered", "death"]
    page.locator(".label", has_text="Attack").first.hover()
    assert lit(page) == ["murdered"]
    page.locator("h1").hover()
    assert lit(page) == []


def test_the_keyboard_lights_a_hopper(show):
    page = show(render(NEWS))
    page.locator("#only-matches").focus()
    page.keyboard.press("Tab")
    assert lit(page) == ["arrested", "arrest"]
    page.keyboard.press("Shift+Tab")
    assert lit(page) == []


def test_filters_hide_labels_and_keep_the_text(show):
    page = show(render(NEWS))
    page.get_by_role("checkbox", name="Justice", exact=True).uncheck()
    assert words(page) == ["murdered", "murdered", "death", "attack", "raids"]
    assert page.get_by_text("arrested").is_visible()
    page.get_by_role("checkbox", name="Actual").uncheck()
    assert words(page) == ["attack", "raids"]
    page.get_by_label("Hide documents with no match").check()
    assert page.locator("h2:visible").all_inner_texts() == ["second"]
    assert page.locator("#summary").inner_text() == "2 of 8 nuggets in 1 of 2 documents"
    page.get_by_role("group", name="Type").get_by_role("button", name="none").click()
    page.get_by_role("checkbox", name="Trial-Hearing").check()
    assert words(page) == ["trial"]


def test_types_differ_in_colour_and_realis_in_pattern(show):
    page = show(render(NEWS, colors={"life": "#010203"}))
    colours = [style(page, caption, "borderColor") for caption in ("Die", "Attack", "Arrest-Jail", "Trial-Hearing")]
    assert len(set(colours)) == 4 and colours[0] == "rgb(1, 2, 3)"
    page = show(render(document("d", "[a|T/Actual/a] [b|T/Generic/b] [c|T/Other/c]")))
    script = "labels => labels.map(e => getComputedStyle(e)).map(s => s.borderStyle + s.backgroundImage)"
    assert len(set(page.locator(".label").evaluate_all(script))) == 3


def test_overlapping_nuggets_do_not_cover_each_other(show):
    text = "They broke the front door down at dawn " + "and ran " * 40
    spans = [(5, 10), (5, 10), (5, 30), (15, 38), (21, 25), (31, 300)]
    nuggets = [Nugget(start, end, f"Some.Long-Type-{n}") for n, (start, end) in enumerate(spans)]
    page = show(render(Document("d", text, [*nuggets, Nugget(5, 30, "Split", pieces=((5, 10), (26, 30)))])))
    boxes = [element.bounding_box() for element in page.locator(".label, .words").all()]
    assert page.locator(".label:visible").count() == 7 and page.locator("mark").count() == 8
    for a, b in combinations(boxes, 2):
        shared = [min(a[x] + a[w], b[x] + b[w]) - max(a[x], b[x]) for x, w in (("x", "width"), ("y", "height"))]
        assert min(shared) <= 2
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_gold_marks_misses_and_false_alarms(show):
    gold = document("d", "[one|A/Actual/h] [two|A/Actual/h] [three|B/Actual/i] four [five|A/Other/j]")
    system = document("d", "[one|A/Actual/x] two [three|A/Actual/y] [four|A/Actual/x] [five|A/Actual/z]")
    page = show(render(system, gold=gold))
    marked = {text: words(page, f".nugget:has(.outcome:text-is('{text}'))") for text in ("missed", "false alarm")}
    assert marked == {"missed": ["two", "three"], "false alarm": ["three", "four"]}
    assert "gold has Other" in page.locator(".label", has_text="wrong realis").get_attribute("title")
    page.get_by_text("two", exact=True).hover()
    assert lit(page) == ["one", "two"]
    page.get_by_role("checkbox", name="correct").uncheck()
    assert "one" not in words(page) and len(words(page)) == 5


@pytest.mark.parametrize("in_notebook", [False, True])
def test_markup_stays_text(show, in_notebook):
    markup = "\"'></title></style></script><b id=mine>&amp;</b><script>alert(1)</script>"
    nuggets = [Nugget(0, len(markup), label, markup, markup) for label in (markup, f"{markup}.{markup}!")]
    drawn = render(Document(markup, f"{markup} {markup}", nuggets), title=markup)
    page = show(f"<meta charset=utf-8>{drawn._repr_html_()}" if in_notebook else drawn)
    frame = page.frame_locator("iframe") if in_notebook else page
    assert frame.locator("#summary").inner_text() == "2 nuggets in 1 document"
    assert frame.locator("#mine").count() == page.locator("#mine").count() == 0
    for selector in ("h1", "h2", ".words", ".label", ".caption", ".family > :first-child"):
        assert all(markup in text for text in frame.locator(selector).all_text_contents() or [""]), selector
    assert frame.locator("p").text_content().endswith(f" {markup}")
    frame.locator(".words").hover()
    assert markup in frame.locator("#details").text_content()
