"""Opens a report of markup and formulas in Chromium: check.py TDCS_BINARY."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

# Each would run a script, load a resource or break the layout if it were not escaped.
PAYLOADS = [
    "<script>document.title='injected'</script>",
    "<img src=missing.png onerror=\"document.title='injected'\">",
    '"></td></table><h1 id=injected>',
    "</title></svg><style>@import 'missing.css'</style>",
    "=HYPERLINK(A1) &amp; {{7*7}}",
]
GROUP_COLUMN = "<b>district</b>"
TOPIC_NAME = "<i onclick='x'>water & \"drains\""
TITLE = "</title><u>Findings"
SUBJECTS = ["pipe leak water drain flood", "bus tram late route driver", "lamp dark street light night"]
ROW_COUNT = 300
HAS_ACTIVE_ATTRIBUTE = "e => [...e.attributes].some(a => /^(on|src)/.test(a.name))"
CHROMIUM_FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
A4_CONTENT_WIDTH = 688


def write_report(binary: Path, directory: Path) -> Path:
    with open(directory / "corpus.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", GROUP_COLUMN, "date"])
        for index in range(ROW_COUNT):
            words = SUBJECTS[index % len(SUBJECTS)].split()
            del words[index % 4]
            payload = PAYLOADS[index % len(PAYLOADS)]
            text = f"{' '.join(words)} {payload}"
            writer.writerow([f"{index}{payload}", text, payload, f"2025-{1 + index % 11:02}-15"])
    environment = os.environ | {"XDG_CACHE_HOME": str(directory / "cache"), "TDCS_EMBEDDINGS": "none"}
    for arguments in [
        ["distill", "corpus.csv", "-k", "leak,pipe", "--name", TOPIC_NAME, "-o", "water.ron"],
        ["distill", "corpus.csv", "-k", "bus,tram,leak", "-o", "bus.ron"],
        ["report", "corpus.csv", "-t", "water.ron", "-t", "bus.ron", "--by", GROUP_COLUMN, "--over", "date"]
        + ["--title", TITLE, "-o", "report.html"],
    ]:
        subprocess.run([binary, *arguments], cwd=directory, env=environment, check=True, stdout=subprocess.DEVNULL)
    return directory / "report.html"


def check_text(page: Page) -> None:
    assert page.title() == TITLE, page.title()
    assert page.locator("h1").all_inner_texts() == [TITLE]
    assert page.locator("script, img, b, i, u, iframe, #injected, body style").count() == 0
    assert not page.locator("*").evaluate_all(f"elements => elements.some({HAS_ACTIVE_ATTRIBUTE})")
    assert page.locator("#topic-1 h2").inner_text() == TOPIC_NAME
    assert page.locator(".groups h2").inner_text() == f"By {GROUP_COLUMN}"
    assert sorted(page.locator(".matrix thead bdi").all_text_contents()) == sorted(PAYLOADS)
    quotes = page.locator("blockquote").all_text_contents()
    assert quotes and all(quote.endswith(tuple(PAYLOADS)) for quote in quotes), quotes
    assert page.locator("blockquote mark").count() > 0


def check_layout(page: Page) -> None:
    for selector in ["svg.bar rect", "svg.sparkline path", "svg.trend path"]:
        box = page.locator(selector).first.bounding_box()
        assert box and box["width"] > 20, f"{selector} is not drawn"
    page.locator("#counts a").first.click()
    assert "#topic-" in page.url
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_CONTENT_WIDTH, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_CONTENT_WIDTH, "it is too wide to print"


def check_page(page: Page, url: str) -> None:
    events: list[str] = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto(url)
    check_text(page)
    check_layout(page)
    assert events == [url], f"the page made a request or logged an error: {events}"


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        url = write_report(binary, Path(directory)).as_uri()
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        # The second pass shows that the escaping holds without the content security policy.
        for bypasses_policy in [False, True]:
            check_page(browser.new_page(bypass_csp=bypasses_policy), url)
        browser.close()
    print("The report passes in Chromium.")


if __name__ == "__main__":
    main()
