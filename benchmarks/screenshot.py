"""Make docs/images/curation.png from invented sentences and an invented database.

Run `python -m benchmarks.screenshot`. It needs playwright, and chromium on PATH.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from spacy_guspee.cli.curate import curate

IMAGE = Path(__file__).parent.parent / "docs" / "images" / "curation.png"
SENTENCES = [
    "In resting monocytes, IL-10 inhibited IFN-gamma-induced expression of ICAM-1.",
    "Knockdown of IL-10 increased ICAM-1 expression in these cultures.",
    *["TRAF2 interacts with CD40 in B cells."] * 4,
    *["IL-4 induces expression of CD23."] * 3,
    "IL-6 induced phosphorylation of STAT3.",
    "IL-10 induced phosphorylation of STAT3.",
    "IL-10 induces expression of SOCS3.",
    "IL-10 inhibits expression of TNF.",
    "IL-10 binds IL10RA.",
    "IL-27 induces expression of IL-10.",
    "Loss of PTEN increased Akt phosphorylation.",
    "GATA3 inhibits IL-5 expression.",
    "Inhibition of STAT3 activates JNK1.",
    "MDM2 ubiquitinates p53.",
]


def raises_expression(source: str, target: str) -> dict[str, object]:
    theme = {"type": "Gene_expression", "Theme": target}
    return {"type": "Positive_regulation", "Cause": source, "Theme": theme}


DATABASE = [
    {"type": "Binding", "Theme": ["TRAF2", "CD40"]},
    {"type": "Positive_regulation", "Cause": "IL-6", "Theme": "STAT3"},
    raises_expression("IL-4", "CD23"),
    raises_expression("GATA3", "IL-5"),
]


def main() -> None:
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        text, database = folder / "text.jsonl", folder / "database.jsonl"
        documents = [
            {"id": f"example-{number}", "text": sentence}
            for number, sentence in enumerate(SENTENCES, 1)
        ]
        text.write_text("\n".join(map(json.dumps, documents)))
        database.write_text("\n".join(map(json.dumps, DATABASE)))
        curate([text], folder, [database])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 960})
        page.goto((folder / "index.html").as_uri())
        for key in "jaa":
            page.keyboard.press(key)
        page.get_by_label("IL10 decreases-expression-of ICAM1", exact=True).click()
        page.wait_for_selector("mark:text-is('ICAM-1')")
        page.wait_for_selector("#toast", state="hidden")
        page.screenshot(path=IMAGE)


if __name__ == "__main__":
    main()
