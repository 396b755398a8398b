"""The corpus and the trials that a benchmark runs on."""

import argparse
import gzip
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from measure import EXAMPLES_DIRECTORY, measure_run


@dataclass
class Inputs:
    corpus: Path
    trials: Path
    directory: Path


class Trial(TypedDict):
    label: str
    keywords: list[str]


def read_trials(path: Path) -> list[Trial]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def build_keyword_flags(keywords: list[str]) -> list[str]:
    return [f"--keyword={keyword}" for keyword in keywords]


def generate_inputs(document_count: int, directory: Path) -> Inputs:
    """Writes a synthetic corpus and its trials to `directory`."""
    corpus = directory / f"generated-{document_count}.jsonl"
    trials = directory / "generated-trials.jsonl"
    measure_run(EXAMPLES_DIRECTORY / "generate_corpus", document_count, trials, output_path=corpus)
    return Inputs(corpus, trials, directory)


def create_corpus_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", nargs="?", type=Path, help="JSON Lines, gzipped or not; generated if left out")
    parser.add_argument("trials", nargs="?", type=Path, help="the corpus's keyword lists")
    parser.add_argument("--documents", type=int, default=20_000, help="the size of a generated corpus")
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    return parser


@contextmanager
def prepare_inputs(options: argparse.Namespace) -> Iterator[Inputs]:
    """The corpus as plain JSON Lines, its trials, and a temporary directory."""
    if options.corpus and not options.trials:
        raise SystemExit("CORPUS was given without TRIALS; pass both or neither")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        if not options.corpus:
            yield generate_inputs(options.documents, directory)
        elif options.corpus.suffix == ".gz":
            corpus = directory / options.corpus.stem
            corpus.write_bytes(gzip.decompress(options.corpus.read_bytes()))
            yield Inputs(corpus, options.trials, directory)
        else:
            yield Inputs(options.corpus, options.trials, directory)
