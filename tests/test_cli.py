import json
import os
import re
import subprocess
import sys

import pytest

from whyso import cli
from whyso.output import progress


def test_the_same_input_gives_the_same_bytes(command, demo_file, demo_summaries):
    first, second = (
        command("summarize", demo_file, "--format", "jsonl", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout == second.stdout
    assert list(map(json.loads, first.stdout.splitlines())) == [
        summary.to_dict() for summary in demo_summaries.values()
    ]


def test_the_readme_shows_real_output(command, demo_file):
    readme = (demo_file.parent.parent / "README.md").read_text(encoding="utf-8")
    line, shown = re.search(r"```console\n\$ whyso (.*?)\n(.*?)(?:…\n)?```", readme, re.DOTALL).groups()
    assert command(*line.split(), cwd=demo_file.parent.parent).stdout.startswith(shown)


def test_the_output_file_takes_its_format_from_its_name(command, demo_file, tmp_path):
    assert command("summarize", demo_file, "-o", tmp_path / "a.md", "--entity", "none").stdout == ""
    assert (tmp_path / "a.md").read_text(encoding="utf-8").startswith("## All reviews\n\n240 reviews.")


def test_evidence_can_be_left_out(command, demo_file):
    record = json.loads(command("summarize", demo_file, "--format", "jsonl", "--no-evidence").stdout.splitlines()[0])
    assert "sources" not in record
    assert list(record["opinions"][0]) == ["id", "statement", "topic", "kind", "support", "opposed", "rationales"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv: cannot be read: No such file"),
        (["empty.csv"], "empty.csv: the file is empty"),
        (["."], "cannot be read"),
        (["fine.csv", "--opinions", "0"], "opinions must be a whole number of at least 1"),
        (["fine.csv", "-o", "a.pdf"], "cannot tell the format"),
        (["fine.csv", "-o", "nowhere/a.txt"], "cannot be written"),
        (["fine.csv", "--model", "nowhere"], "not a usable model folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, tmp_path, arguments, cause):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "fine.csv").write_text("text\nGood mug.\n")
    result = command("summarize", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line


def test_a_failing_entity_is_reported_and_the_rest_go_on(demo_file, monkeypatch, capsys):
    from whyso import summarizer

    def analyze(model, reviews, progress, real=summarizer.analyze):
        return 1 / 0 if reviews[0].entity == "Harbour Hotel" else real(model, reviews, progress)

    monkeypatch.setattr(summarizer, "analyze", analyze)
    assert cli.app(["summarize", str(demo_file), "--format", "jsonl"], standalone_mode=False) == 1
    out, err = capsys.readouterr()
    assert sorted(json.loads(line)["status"] for line in out.splitlines()) == ["failed", "ok", "ok"]
    assert err == "whyso: Harbour Hotel: ZeroDivisionError: division by zero\n"


def test_long_work_shows_progress_on_a_terminal(demo_file, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    cli.app(["summarize", str(demo_file)], standalone_mode=False)
    out, err = capsys.readouterr()
    assert "Reading 240 reviews" in err
    assert "100%" in err
    assert "Reading 240" not in out


def test_a_summary_needs_no_network_and_no_torch_and_help_needs_no_numpy(demo_file):
    script = f"""
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
import whyso.cli
assert "numpy" not in sys.modules
assert all(s.opinions for s in whyso.Summarizer().summarize_each(whyso.read_reviews({str(demo_file)!r})))
assert "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
