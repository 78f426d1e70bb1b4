import re

from whyso.reading.columns import NAMES, plain


def test_the_python_examples_run(demo_file, monkeypatch, capsys):
    monkeypatch.chdir(root := demo_file.parent.parent)
    for example in re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "Room is small 2" in printed
    assert "Harbour Hotel 80" in printed


def test_the_listed_column_names_are_the_real_ones(demo_file):
    page = (demo_file.parent.parent / "docs/input.md").read_text(encoding="utf-8")
    listed = {
        role: " ".join(map(plain, names.split(","))) for role, names in re.findall(r"\| `--(\w+)` \|(.*?)\|", page)
    }
    assert listed == NAMES
