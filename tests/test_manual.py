"""The manual names only what exists."""

import re

import pytest

import command_reference
from kinesuit.bundled_files import SOURCE_ROOT

PAGES = [
    *SOURCE_ROOT.glob("*.md"),
    *(page for folder in ("docs", "protocol", "firmware") for page in (SOURCE_ROOT / folder).rglob("*.md")),
]
each_page = pytest.mark.parametrize(
    "page", sorted(PAGES), ids=lambda page: page.relative_to(SOURCE_ROOT).as_posix()
)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    written = command_reference.PAGE.read_text(encoding="utf-8")
    assert written == command_reference.reference(), "run tools/command_reference.py"


@each_page
def test_every_link_leads_somewhere(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


@each_page
def test_every_path_in_the_project_exists(page):
    """Capitals, as in NAME.py, stand for a file that the reader is to make."""
    paths = re.findall(r"[` ]((?:docs|firmware|host|protocol|tests|tools)/[a-z0-9_./-]*)[` ]", prose(page))
    assert [path for path in paths if not (SOURCE_ROOT / path.rstrip(".")).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = (SOURCE_ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in SOURCE_ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
