"""Most-likely-first reading beside ASReview: bench/run screening CORPUS TRIALS [CORPUS TRIALS ...].

ASReview runs its default model, ELAS u4, from one relevant and one irrelevant record that are drawn with seed 0.
tdcs starts from the keywords of the first trial. Times are for one ranking, and exclude indexing the corpus.
"""

import argparse
import gzip
import json
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean

from inputs import Trial, read_trials
from measure import TDCS, format_duration, measure_run, print_table

TARGET_RECALL = 0.95


@dataclass
class ScreeningResult:
    wss95: float
    recall_at_10_percent: float
    seconds_per_ranking: float


def run_asreview(corpus: Path, label: str) -> ScreeningResult:
    import asreview
    import numpy as np
    import pandas as pd
    from asreview.models import get_ai_config

    with (gzip.open if corpus.suffix == ".gz" else open)(corpus, "rt", encoding="utf-8") as file:
        records = pd.DataFrame(map(json.loads, file))
    labels = (records["label"] == label).to_numpy(int)
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
    table = pd.DataFrame({"title": "", "abstract": records["text"]})
    simulation = asreview.Simulate(table, labels, [cycle], print_progress=False)
    generator = np.random.default_rng(0)
    simulation.label([int(generator.choice(np.flatnonzero(labels == value))) for value in (1, 0)])
    start_time = time.process_time()
    simulation.review()
    seconds = time.process_time() - start_time
    found_counts = labels[simulation._results["record_id"].to_numpy(int)].cumsum()
    read_count = 1 + found_counts.searchsorted(math.ceil(TARGET_RECALL * labels.sum()))
    early_count = found_counts[: len(labels) // 10][-1]
    return ScreeningResult(
        TARGET_RECALL - read_count / len(labels), early_count / labels.sum(), seconds / len(found_counts)
    )


def run_tdcs(corpus: Path, trial: Trial) -> ScreeningResult:
    with tempfile.TemporaryDirectory() as directory:
        model = Path(directory, "model.tdcs")
        trials = Path(directory, "trials.jsonl")
        trials.write_text(json.dumps(trial))
        measure_run(TDCS, "build", corpus, "-o", model)
        measurement = measure_run(TDCS, "eval", model, "--trials", trials, "--best-first", "--json")
    summary = json.loads(measurement.output)
    return ScreeningResult(summary["wss95"], summary["recall_at_10_percent"], measurement.seconds / summary["rankings"])


def format_row(name: str, ours: ScreeningResult, peer: ScreeningResult) -> list[str]:
    metrics = [ours.wss95, peer.wss95, ours.recall_at_10_percent, peer.recall_at_10_percent]
    durations = [ours.seconds_per_ranking, peer.seconds_per_ranking]
    return [name, *(f"{metric:.3f}" for metric in metrics), *map(format_duration, durations)]


def compute_mean(results: list[ScreeningResult]) -> ScreeningResult:
    return ScreeningResult(*map(fmean, zip(*map(astuple, results))))


def compare_corpora(paths: list[Path]) -> Iterator[list[str]]:
    our_results = []
    peer_results = []
    for corpus, trials in zip(paths[::2], paths[1::2], strict=True):
        trial = next(iter(read_trials(trials)))
        our_results.append(run_tdcs(corpus, trial))
        peer_results.append(run_asreview(corpus, trial["label"]))
        yield format_row(corpus.name.split(".")[0], our_results[-1], peer_results[-1])
    yield format_row("Mean", compute_mean(our_results), compute_mean(peer_results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="CORPUS TRIALS", help="JSON Lines with text and label")
    header = ["Corpus", "WSS@95", "ASReview", "Recall after 10%", "ASReview", "One ranking", "ASReview"]
    print_table(header, compare_corpora(parser.parse_args().paths))


if __name__ == "__main__":
    main()
