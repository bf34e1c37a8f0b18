"""The report in a real Chromium: the system's, or else the one that `playwright install chromium` fetches."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "<script>document.title='ran'</script><img src=x>"
REFERENCES = ["ذهب الولد إلى المدرسة", "今天天气很好", "ตอนนี้ดี", "one two three four " + "x" * 300]
# Each system's outputs and latency. As text, 100x would sort before 20x, and 20x before 5x.
SYSTEMS = {
    "middling": (["ذهب الرجل إلى المدرسة", "今天天汽很好", *REFERENCES[2:]], 0.5),
    "exact": (REFERENCES, 2),
    "untimed": (["", "", "", ""], None),
    HOSTILE: (["ذهب", "今天", "ตอนนี่ดี", REFERENCES[3]], 0.1),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")

    def omnibench(*arguments):
        subprocess.run([sys.executable, "-m", "omnibench_cli", *arguments], cwd=folder, check=True)

    for number, (name, (outputs, latency)) in enumerate(SYSTEMS.items()):
        rows = [
            {"id": f"{n}{HOSTILE}", "ref": ref, name: hyp, "speaker": ref, "duration": 10, "latency": latency}
            for n, (ref, hyp) in enumerate(zip(REFERENCES, outputs, strict=True))
        ]
        (folder / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        omnibench("wer", "pairs.jsonl", "--language", "zh", "--hyp-column", name, "--out", f"{number}.json")
    results = [f"{number}.json" for number in range(len(SYSTEMS))]
    omnibench("report", *results, "--dataset", "pairs.jsonl", "--hyp-column", HOSTILE, "--out", "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, report):
    """Every test also finds no console message, no script error and no request but the page's own."""
    page, complaints, requests = browser.new_page(offline=True), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report)
    yield page
    page.close()
    assert complaints == []
    assert requests == [report]


def test_a_heading_sorts_best_first_then_the_other_way(page):
    def after_clicking(title):
        page.get_by_role("button", name=title).click()
        return page.locator(".sortable tbody th > bdi").all_inner_texts()

    assert after_clicking("WER") == ["exact", "middling", HOSTILE, "untimed"]
    assert after_clicking("WER") == ["untimed", HOSTILE, "middling", "exact"]
    assert after_clicking("RTFx") == [HOSTILE, "middling", "exact", "untimed"]
    assert after_clicking("RTFx") == ["exact", "middling", HOSTILE, "untimed"]
    assert page.locator("[aria-sort=ascending]").all_inner_texts() == ["RTFx"]


def test_markup_in_names_stays_text(page):
    assert page.title().endswith(HOSTILE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_each_script_reads_its_own_way(page):
    lines = page.locator("#result-1 .words")
    directions = lines.evaluate_all("all => all.map(line => getComputedStyle(line).direction)")
    assert dict(zip(lines.all_inner_texts(), directions, strict=True)) == {
        "ذهب الولد الرجل إلى المدرسة": "rtl",
        "今天天气汽很好": "ltr",
    }


@pytest.mark.parametrize("width", [320, 390, 1280])
def test_nothing_sticks_out_of_the_window(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_follows_light_and_dark(page):
    def brightness(scheme, part):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate(f"parseInt(getComputedStyle(document.body).{part}.slice(4))")

    assert brightness("light", "color") < 60 and brightness("light", "backgroundColor") > 200
    assert brightness("dark", "color") > 200 and brightness("dark", "backgroundColor") < 60
