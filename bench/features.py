"""Times every other feature on one corpus: bench/run features [CORPUS TRIALS]."""

import csv
import gzip
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import openpyxl
import pyarrow.parquet
from inputs import build_keyword_flags, create_corpus_parser, prepare_inputs, read_trials
from measure import TDCS, format_duration, measure_fastest_run, measure_latencies, print_table

# The XLSX limit on characters in a cell. Control characters are not allowed either.
MAX_CELL_LENGTH = 32_767


def convert_corpus(corpus: Path, texts: list[str], directory: Path) -> Iterator[Path]:
    """Writes the corpus in every input format, and yields the paths."""
    rows = [{"id": str(index), "text": text} for index, text in enumerate(texts)]
    with gzip.open(directory / "corpus.jsonl.gz", "wb", compresslevel=6) as compressed:
        compressed.write(corpus.read_bytes())
    (directory / "corpus.json").write_text(json.dumps(rows))
    with open(directory / "corpus.csv", "w", newline="") as table:
        csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), directory / "corpus.parquet")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for text in ["text", *texts]:
        sheet.append([re.sub("[\0-\x1f]|^=", " ", text[:MAX_CELL_LENGTH])])
    workbook.save(directory / "corpus.xlsx")
    (directory / "folder").mkdir()
    for row in rows:
        (directory / "folder" / f"{row['id']}.txt").write_text(row["text"])
    shutil.make_archive(str(directory / "corpus"), "gztar", directory, "folder")
    yield corpus
    yield from (
        directory / f"corpus.{extension}" for extension in ("jsonl.gz", "json", "csv", "parquet", "xlsx", "tar.gz")
    )
    yield directory / "folder"


def iter_jobs(corpus: Path, trials: Path, directory: Path) -> Iterator[tuple[str, list[object]]]:
    model = directory / "model.tdcs"
    topic = directory / "topic.ron"
    trial = read_trials(trials)[0]
    keywords = build_keyword_flags(trial["keywords"])
    label = f"--label={trial['label']}"
    with open(corpus, encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    bigram_counts = Counter(pairwise(re.findall("[a-z]+", " ".join(texts[:1000]))))
    one_trial = directory / "trial.jsonl"
    one_trial.write_text(json.dumps(trial))

    yield "`build --space topic-length`", ["build", corpus, "--space", "topic-length", "-o", directory / "length.tdcs"]
    yield "`build --sample 5000`", ["build", corpus, "--sample", 5000, "-o", directory / "sample.tdcs"]
    yield "`build`", ["build", corpus, "-o", model]
    yield "`distill`", ["distill", model, *keywords, "--json"]
    yield "`distill -o`", ["distill", model, *keywords, "--json", "-o", topic]
    yield (
        "`distill`, the commonest phrase",
        ["distill", model, "-k", " ".join(bigram_counts.most_common()[0][0]), "--json"],
    )
    yield "`distill`, the prefix `s*`", ["distill", model, "-k", "s*", "--json"]
    yield "`distill`, a misspelt keyword", ["distill", model, *keywords, "-k", "qarborettor", "--json"]
    yield "`distill --method paper`", ["distill", model, *keywords, "--method", "paper", "--json"]
    yield "`tune`", ["tune", model, *keywords, label, "--json"]
    yield "`eval --marks 50`, one trial", ["eval", model, "--trials", one_trial, "--marks", 50]
    yield "`export --to lucene`", ["export", topic, "--to", "lucene"]
    yield "`score --explain`", ["score", "-t", topic, corpus, "--explain"]
    for converted_corpus in convert_corpus(corpus, texts, directory):
        yield (
            f"`score`, {''.join(converted_corpus.suffixes) or converted_corpus.name}",
            ["score", "-t", topic, converted_corpus],
        )


def main() -> None:
    options = create_corpus_parser(__doc__).parse_args()
    with prepare_inputs(options) as inputs:
        directory = inputs.directory
        runs = (
            (
                name,
                measure_fastest_run(
                    1 if "topic-length" in command else options.repeats,
                    TDCS,
                    *command,
                    output_path=directory / "output",
                ),
            )
            for name, command in iter_jobs(inputs.corpus, inputs.trials, directory)
        )
        rows = (
            [name, format_duration(measurement.seconds), f"{measurement.peak_megabytes:.0f} MB"]
            for name, measurement in runs
        )
        print_table([inputs.corpus.name, "Time", "Peak memory"], rows)
        print_table(["Workbench", "99th percentile"], measure_latencies(directory / "model.tdcs").items())


if __name__ == "__main__":
    main()
