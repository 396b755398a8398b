"""How time, memory and accuracy change with the size of a generated corpus: bench/run scale [SIZE...]."""

import argparse
import json
import tempfile
from pathlib import Path

from inputs import Trial, build_keyword_flags, generate_inputs, read_trials
from measure import TDCS, format_duration, measure_fastest_run, measure_latencies, measure_run, print_table

REPORT_TOPIC_COUNT = 20


def write_session(path: Path, model: Path, trials: list[Trial]) -> None:
    topics = "".join(
        f'(definition: (name: "topic {index}", keywords: {json.dumps(trial["keywords"])})),'
        for index, trial in enumerate(trials)
    )
    path.write_text(f'Session(version: 2, corpus: "{model.name}", topics: [{topics}])')


def measure_corpus_size(document_count: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        inputs = generate_inputs(document_count, directory)
        corpus = inputs.corpus
        model = directory / "model.tdcs"
        topic = directory / "topic.ron"
        build = measure_run(TDCS, "build", corpus, "-o", model)
        keywords = build_keyword_flags(read_trials(inputs.trials)[0]["keywords"])
        measure_run(TDCS, "distill", model, *keywords, "--json", "-o", topic)
        score = measure_fastest_run(3, TDCS, "score", "-t", topic, corpus, output_path=directory / "scores.jsonl")
        summary = json.loads(measure_run(TDCS, "eval", model, "--trials", inputs.trials, "--json").output)
        session = directory / "session.ron"
        write_session(session, model, read_trials(inputs.trials)[:REPORT_TOPIC_COUNT])
        report = measure_run(TDCS, "report", session, "--by", "label", "-o", directory / "report.html")
        return {
            "Corpus": f"{corpus.stat().st_size / 1e6:.0f} MB",
            "`build`": format_duration(build.seconds),
            "Its peak memory": f"{build.peak_megabytes:.0f} MB",
            "Model file": f"{model.stat().st_size / 1e6:.0f} MB",
            "Mean AUC": f"{summary['auc']:.4f}",
            "Open the model and distil": format_duration(
                measure_fastest_run(3, TDCS, "distill", model, *keywords, "--json").seconds
            ),
            "`score`": format_duration(score.seconds),
            "Its peak memory ": f"{score.peak_megabytes:.0f} MB",
            f"`report` of {REPORT_TOPIC_COUNT} topics": format_duration(report.seconds),
        } | measure_latencies(model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[20_000, 200_000, 1_000_000])
    sizes = parser.parse_args().sizes
    columns = [measure_corpus_size(size) for size in sizes]
    rows = ([name.strip(), *(column[name] for column in columns)] for name in columns[0])
    print_table(["Documents", *(f"{size:,}" for size in sizes)], rows)


if __name__ == "__main__":
    main()
