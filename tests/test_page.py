"""The HTML page, in Chromium."""

import shutil

import pytest
from helpers import labelled
from playwright.sync_api import sync_playwright

import spacy_milie

ATTACK = "</script><img src=x onerror=document.title='run'>$&"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )


@pytest.fixture
def show(browser):
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", troubles.append)
    page.on("request", troubles.append)
    yield lambda html: page.set_content(html) or page
    page.close()
    assert troubles == []


def marked(page):
    return page.locator("#text mark").all_text_contents()


def test_selecting_and_filtering(show):
    docs = [
        labelled(
            "🙂🙂 Bees make honey. Cows eat grass.",
            ("Bees", "make", "honey"),
            ("Cows", "eat", "grass"),
        ),
        labelled("这家银行收购了一家公司。", ("银行", "收购了", "公司"), confidence=0.4),
    ]
    page = show(spacy_milie.render(docs))
    assert (marked(page), page.locator(".node").count()) == (["Bees", "make", "honey"], 6)
    page.locator(".triple").nth(2).click()
    assert marked(page) == ["银行", "收购了", "公司"]
    assert page.locator(".edge.selected text").text_content() == "收购了"
    page.fill("#confidence", "0.5")
    assert page.text_content("#count") == "2 of 3 triples"
    page.fill("#words", "GRASS cow")
    assert (marked(page), page.locator(".edge").count()) == (["Cows", "eat", "grass"], 1)
    page.fill("#words", "wasps")
    assert (marked(page), page.locator(".triple, .edge").count()) == ([], 0)


def test_text_stays_text_in_a_notebook(show):
    doc = labelled(f"{ATTACK} owns it", (ATTACK, "owns", "it"))
    frame = show(spacy_milie.render([(doc, ATTACK)])._repr_html_()).frame_locator("iframe")
    assert frame.locator("#text mark.subject").text_content() == ATTACK
    assert (frame.locator("#title").text_content(), frame.locator("img").count()) == (ATTACK, 0)


def test_no_documents(show):
    assert show(spacy_milie.render([])).text_content("#count") == "0 of 0 triples"
