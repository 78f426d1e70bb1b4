"""Shared fixtures. Every review in these tests is made up."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import whyso
from whyso.analysis.model import Model

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo_file():
    return Path(__file__).parent.parent / "examples/made-up-reviews.csv"


@pytest.fixture(scope="session")
def demo_reviews(demo_file):
    return whyso.read_reviews(demo_file)


@pytest.fixture(scope="session")
def hotel_reviews(demo_reviews):
    return [review for review in demo_reviews if review.entity == "Harbour Hotel"]


@pytest.fixture(scope="session")
def demo_summaries(demo_reviews):
    return {summary.entity: summary for summary in whyso.Summarizer().summarize_each(demo_reviews)}


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture(scope="session")
def command():
    def run(*arguments, **options):
        line = [sys.executable, "-m", "whyso", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **options)

    return run
