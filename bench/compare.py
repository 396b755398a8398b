"""tdcs beside its peers in one run: bench/run compare [CORPUS TRIALS]."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs, build_keyword_flags, create_corpus_parser, prepare_inputs, read_trials
from measure import EXAMPLES_DIRECTORY, TDCS, format_duration, measure_fastest_run, measure_run, print_table
from peers import CONCEPT_COUNT, PEERS

TOPIC_COUNT = 20


def distill_topics(model: Path, trials: Path) -> list[object]:
    """Distills one topic for each of the first labels, and returns the flags that name their files."""
    by_label = {trial["label"]: trial["keywords"] for trial in read_trials(trials)}
    keyword_lists = list(by_label.values())
    flags: list[object] = []
    for index in range(TOPIC_COUNT):
        path = model.with_name(f"{index}.ron")
        keywords = build_keyword_flags(keyword_lists[index % len(keyword_lists)])
        measure_run(TDCS, "distill", model, *keywords, "--name", index, "--json", "-o", path)
        flags += ["-t", path]
    return flags


def measure_seconds_per_trial(command: list[object], trials: Path, directory: Path, repeat_count: int) -> float:
    """The marginal time of one trial, for a `command` whose last argument is a trials file."""
    lines = trials.read_text().splitlines(keepends=True)
    first_trial = directory / "first-trial.jsonl"
    first_trial.write_text(lines[0])
    return (
        measure_fastest_run(repeat_count, *command, trials).seconds
        - measure_fastest_run(repeat_count, *command, first_trial).seconds
    ) / (len(lines) - 1)


def compare_with_peers(inputs: Inputs, options: argparse.Namespace) -> Iterator[list[str]]:
    corpus = inputs.corpus
    lsi_model = inputs.directory / "lsi.tdcs"
    model = inputs.directory / "default.tdcs"
    scores = inputs.directory / "scores.jsonl"
    peers = []
    for name in options.peers:
        repeat_count = options.repeats if name == options.peers[0] else 1
        runs = [
            measure_run(sys.executable, Path(__file__).with_name("peers.py"), name, corpus) for _ in range(repeat_count)
        ]
        seconds_by_job = {
            job: min(json.loads(measurement.output)[job] for measurement in runs) for job in ("build", "score")
        }
        peers.append(seconds_by_job | {"memory": min(measurement.peak_megabytes for measurement in runs)})

    def format_row(job: str, tdcs_value: float, metric: str) -> list[str]:
        format_value = format_duration if metric != "memory" else lambda value: f"{value:.0f} MB"
        peer_values = [peer[metric] for peer in peers]
        return [
            job,
            format_value(tdcs_value),
            *map(format_value, peer_values),
            f"{min(peer_values) / tdcs_value:.1f} ×",
        ]

    lsi = measure_fastest_run(
        options.repeats, TDCS, "build", corpus, "--space", "lsi", "--concepts", CONCEPT_COUNT, "-o", lsi_model
    )
    default = measure_fastest_run(options.repeats, TDCS, "build", corpus, "-o", model)
    energy = float(measure_run(EXAMPLES_DIRECTORY / "lsi_energy", lsi_model).output)
    yield format_row(f"`build --space lsi`, {energy:.1%} of the exact energy", lsi.seconds, "build")
    yield format_row("`build`", default.seconds, "build")
    yield format_row("Peak memory of `build --space lsi`", lsi.peak_megabytes, "memory")
    yield format_row("Peak memory of `build`", default.peak_megabytes, "memory")

    flags = distill_topics(model, inputs.trials)
    single_topic = measure_fastest_run(3 * options.repeats, TDCS, "score", *flags[:2], corpus, output_path=scores)
    all_topics = measure_fastest_run(3 * options.repeats, TDCS, "score", *flags, corpus, output_path=scores)
    yield format_row("`score`, one topic", single_topic.seconds, "score")
    empty_cells = [""] * len(peers)
    yield [
        f"`score`, {TOPIC_COUNT} topics",
        format_duration(all_topics.seconds),
        *empty_cells,
        f"{all_topics.seconds / single_topic.seconds:.2f} of one",
    ]

    tdcs_value = measure_seconds_per_trial(
        [TDCS, "eval", model, "--trials"], inputs.trials, inputs.directory, options.repeats
    )
    ratio = ""
    if options.prototype:
        prototype_seconds = measure_seconds_per_trial(
            [sys.executable, options.prototype, corpus], inputs.trials, inputs.directory, 1
        )
        ratio = f"{prototype_seconds / tdcs_value:.1f} × the prototype's {format_duration(prototype_seconds)}"
    yield ["One trial of `eval`", format_duration(tdcs_value), *empty_cells, ratio]


def main() -> None:
    parser = create_corpus_parser(__doc__)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS), help="all but the first run once")
    parser.add_argument("--prototype", type=Path, help="a Python script that evaluates CORPUS TRIALS")
    options = parser.parse_args()
    with prepare_inputs(options) as inputs:
        corpus = inputs.corpus
        header = [f"{corpus.name}, {corpus.stat().st_size / 1e6:.0f} MB", "tdcs", *options.peers, "Gain on the best"]
        print_table(header, compare_with_peers(inputs, options))


if __name__ == "__main__":
    main()
