import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tool_reference_is_current():
    generator = runpy.run_path(str(ROOT / "scripts/tool_reference.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), (
        "Run scripts/tool_reference.py"
    )


def test_every_link_leads_to_a_file():
    links = [
        page.parent / target
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [str(link) for link in links if not link.exists()] == []
