"""The report in a real Chromium: the system's, or else the one that `playwright install chromium` fetches."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

import omnibench
from omnibench_producer import Transcript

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

    def command(*arguments):
        subprocess.run([sys.executable, "-m", "omnibench_cli", *arguments], cwd=folder, check=True)

    for number, (name, (outputs, latency)) in enumerate(SYSTEMS.items()):
        rows = [
            {"id": f"{n}{HOSTILE}", "ref": ref, name: hyp, "speaker": ref, "duration": 10, "latency": latency}
            for n, (ref, hyp) in enumerate(zip(REFERENCES, outputs, strict=True))
        ]
        (folder / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        command("wer", "pairs.jsonl", "--language", "zh", "--hyp-column", name, "--out", f"{number}.json")
    results = [f"{number}.json" for number in range(len(SYSTEMS))]
    command("report", *results, "--dataset", "pairs.jsonl", "--hyp-column", HOSTILE, "--out", "report.html")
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
        page.locator(".sortable").get_by_role("button", name=title).click()
        return page.locator(".sortable tbody th > bdi").all_inner_texts()

    assert after_clicking("WER") == ["exact", "middling", HOSTILE, "untimed"]
    assert after_clicking("WER") == ["untimed", HOSTILE, "middling", "exact"]
    assert after_clicking("RTFx") == [HOSTILE, "middling", "exact", "untimed"]
    assert after_clicking("RTFx") == ["exact", "middling", HOSTILE, "untimed"]
    assert page.locator("[aria-sort=ascending]").all_inner_texts() == ["RTFx"]


def test_markup_in_names_stays_text(page):
    assert page.title().endswith(HOSTILE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def ids_shown(page):
    return [text[0] for text in page.locator(".samples tbody .id").all_inner_texts()]


def test_each_script_reads_its_own_way(page):
    lines = page.locator(".aligned").evaluate_all(
        "all => all.map(line => [line.querySelector('.said').textContent, getComputedStyle(line).direction])"
    )
    assert {word: way for word, way in lines if word in ("ذهب", "今")} == {"ذهب": "rtl", "今": "ltr"}


def test_samples_are_searched_in_references_and_outputs(page):
    for query, found in (("THREE  four", ["3"]), ("الرجل", ["0"]), ("汽", ["1"]), ("nowhere", [])):
        page.get_by_label("Search").fill(query)
        assert ids_shown(page) == found
        assert page.get_by_role("status").inner_text() == f"{len(found)} of 4 in this table"


def test_samples_are_filtered_by_tag_and_sorted(page):
    page.get_by_label("Tag").select_option("speaker: ตอนนี้ดี")
    assert ids_shown(page) == ["2"]
    page.get_by_label("Tag").select_option("")
    for expected in ("0123", "3210"):
        page.get_by_role("button", name="Sample").click()
        assert ids_shown(page) == list(expected)
    page.get_by_role("button", name="Errors 1").click()
    assert set(ids_shown(page)[:2]) == {"0", "1"}


def test_a_real_run_is_filtered_by_cause_and_its_worst_clips_play(browser, tmp_path):
    class Deaf:
        def transcribe(self, audio, language, task):
            return Transcript("" if audio.duration_s > 20 else "the " * round(audio.duration_s * 2))

    run = omnibench.bench(adapter=Deaf(), model="deaf", backend="scripted", out=tmp_path / "run")
    page = browser.new_page(offline=True)
    page.goto(omnibench.report(run, out=tmp_path / "report.html", audio=True).as_uri())
    assert page.locator(".samples tbody").count() == 10
    page.get_by_role("button", name="Show more").click()
    assert page.locator(".samples tbody").count() == 11
    page.get_by_label("Cause").select_option("truncated")
    assert page.locator(".samples tbody").count() == run.result.accuracy.truncated.samples > 0
    name = page.locator(".samples tbody .id").first.inner_text()
    played = page.locator("audio").first.evaluate(
        """audio => new Promise(done => {
            audio.ontimeupdate = () => audio.currentTime > 0.2 && done(audio.duration);
            audio.play();
        })"""
    )
    assert played == pytest.approx(
        next(row for row in run.rows() if row["id"] == name)["duration_s"], abs=0.2
    )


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
