"""Runs exported queries in a private OpenSearch node, and reports how much of each topic's AUC they keep.

    python tests/opensearch/check.py TDCS OPENSEARCH_HOME CORPUS.jsonl.gz TRIALS.jsonl

The corpus needs `id`, `label`, `split` and `text`. The node has default limits, and listens on 127.0.0.1 only.
"""

import argparse
import gzip
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean
from typing import Any

ANALYZERS = ["english", "standard"]
TRIALS_PER_LABEL = 3
# Each keyword as typed, and a text that it alone must find.
EDGE_CASE_KEYWORDS = {
    "C++": "c++",
    "C#": "c#",
    ".NET": ".net",
    "AND": "and",
    "AT&T": "at&t",
    "tcp/ip": "tcp/ip",
    "storm drain": "storm drain",
    "engin*": "engineering",
    "big wheel*": "big wheels",
    '"3:1"': "3:1",
    "dos\\": "dos\\",
    "(x)^[y]~{z}?": "(x)^[y]~{z}?",
    "colo?r": "color",
    "*paid": "prepaid",
    "(bag OR case) AND lost": "lost my bag",
    "o'bri*": "o'brien",
    "İstanbul": "İstanbul",
    "😤": "😤",
    "水道": "水道",
}


class Node:
    def __init__(self, port: int) -> None:
        self.port = port

    def send_request(self, method: str, path: str, *body: object) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            lines = "".join(json.dumps(line) + "\n" for line in body)
            connection.request(method, path, lines, {"Content-Type": "application/json"})
            response = json.load(connection.getresponse())
        assert "error" not in response and not response.get("errors"), str(response)[:2000]
        return response

    def create_index(self, name: str, analyzers: list[str], documents: list[dict[str, str]]) -> None:
        """Each document's text goes into one field for each analyzer, named after it."""
        fields = {analyzer: {"type": "text", "analyzer": analyzer} for analyzer in analyzers}
        self.send_request("PUT", f"/{name}", {"mappings": {"properties": fields}})
        for start in range(0, len(documents), 2000):
            lines: list[object] = []
            for document in documents[start : start + 2000]:
                lines += [{"index": {"_id": document["id"]}}, dict.fromkeys(analyzers, document["text"])]
            self.send_request("POST", f"/{name}/_bulk?refresh=true", *lines)

    def search_scores(self, index: str, query: str, operator: str = "OR") -> dict[str, float]:
        search = {"query_string": {"query": query, "default_operator": operator}}
        response = self.send_request("POST", f"/{index}/_search", {"query": search, "size": 10_000, "_source": False})
        return {hit["_id"]: hit["_score"] for hit in response["hits"]["hits"]}


@contextmanager
def start_node(home: Path, node_directory: str) -> Iterator[Node]:
    directory = Path(node_directory)
    with socket.create_server(("127.0.0.1", 0)) as port_probe:
        node = Node(port_probe.getsockname()[1])
    # OpenSearch needs this empty directory, which conda-forge's package lacks.
    (home / "plugins").mkdir(exist_ok=True)
    shutil.copytree(home / "config", directory / "config")
    # The stock options write logs into the installation.
    options = directory / "config/jvm.options"
    options.write_text(options.read_text().replace("logs/", f"{directory}/"))
    # OpenSearch does not run as root.
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        for path in [directory, *directory.rglob("*")]:
            shutil.chown(path, user)
    settings = {
        "network.host": "127.0.0.1",
        "http.port": node.port,
        "discovery.type": "single-node",
        "path.data": directory / "data",
        "path.logs": directory / "logs",
    }
    command = [str(home / "bin/opensearch"), *(f"-E{key}={value}" for key, value in settings.items())]
    environment = os.environ | {"OPENSEARCH_PATH_CONF": str(directory / "config"), "OPENSEARCH_TMPDIR": str(directory)}
    with (
        (directory / "output").open("w") as log,
        subprocess.Popen(command, env=environment, user=user, stdout=log, stderr=log, cwd=directory) as process,
    ):
        try:
            while "] started" not in (output := (directory / "output").read_text()):
                assert process.poll() is None, output
                time.sleep(1)
            yield node
        finally:
            process.terminate()


def compute_auc(scores: dict[str, float], documents: list[dict[str, str]], label: str) -> float:
    """Documents that were not found tie for the lowest rank."""
    scores_by_relevance: dict[bool, list[float]] = {True: [], False: []}
    for document in documents:
        scores_by_relevance[document["label"] == label].append(scores.get(document["id"], float("-inf")))
    negative_scores = sorted(scores_by_relevance[False])
    return (
        mean(
            bisect_left(negative_scores, score) + bisect_right(negative_scores, score)
            for score in scores_by_relevance[True]
        )
        / 2
        / len(negative_scores)
    )


def encode_json_lines(documents: list[dict[str, str]]) -> str:
    return "".join(json.dumps(document) + "\n" for document in documents)


class ExportCheck:
    def __init__(self, tdcs: str, node: Node, directory: Path) -> None:
        self.tdcs = tdcs
        self.node = node
        self.topic = str(directory / "topic.ron")

    def run_tdcs(self, *arguments: str, text: str = "") -> str:
        return subprocess.check_output([self.tdcs, *arguments], input=text, text=True)

    def export_query(self, field: str, *flags: str) -> str:
        return self.run_tdcs("export", self.topic, "--to=lucene", f"--field={field}", *flags)

    def check_edge_case_keywords(self) -> None:
        filler = [f"plain word{index % 7} word{index % 5}" for index in range(40)] + ["c", "net", "drain storm", "big"]
        documents = [{"id": text, "text": f"plain {text}"} for text in EDGE_CASE_KEYWORDS.values()]
        documents += [{"id": str(index), "text": text} for index, text in enumerate(filler)]
        self.node.create_index("edge-cases", ["whitespace"], documents)
        for keyword, text in EDGE_CASE_KEYWORDS.items():
            for rule in ("require", "exclude"):
                flags = ["-k=plain", f"-k={keyword}", f"--{rule}={keyword.strip(chr(34))}", f"-o={self.topic}"]
                self.run_tdcs("distill", "-", *flags, text=encode_json_lines(documents))
                query = self.export_query("whitespace")
                hits = self.node.search_scores("edge-cases", query)
                assert (set(hits) == {text}) if rule == "require" else (hits and text not in hits), (query, hits)
                assert hits == self.node.search_scores("edge-cases", query, "AND"), query
        print(
            f"ok: {len(EDGE_CASE_KEYWORDS)} awkward keywords, required and excluded, under either default operator",
            flush=True,
        )

    def report_auc(self, corpus: str, trials: str) -> None:
        with gzip.open(corpus, "rt") as lines:
            test_documents = [document for document in map(json.loads, lines) if document["split"] == "test"]
        self.node.create_index("tests", ANALYZERS, test_documents)
        keyword_lists = defaultdict(list)
        for trial in map(json.loads, Path(trials).read_text().splitlines()):
            keyword_lists[trial["label"]].append(trial["keywords"])
        results = defaultdict(list)
        for label, keywords in (
            (name, keywords) for name in keyword_lists for keywords in keyword_lists[name][:TRIALS_PER_LABEL]
        ):
            self.run_tdcs("distill", corpus, *(f"-k={keyword}" for keyword in keywords), "--name=t", "-o", self.topic)
            rows = map(
                json.loads,
                self.run_tdcs("score", "-t", self.topic, text=encode_json_lines(test_documents)).splitlines(),
            )
            rankings = {"tdcs score": {row["id"]: row["scores"]["t"] for row in rows}}
            for field in ANALYZERS:
                queries = {
                    "export": self.export_query(field),
                    "export --terms 100": self.export_query(field, "--terms=100"),
                    "the keywords alone": f"{field}:({' '.join(map(json.dumps, keywords))})",
                }
                rankings |= {
                    f"{name}, {field}": self.node.search_scores("tests", query) for name, query in queries.items()
                }
            for name, scores in rankings.items():
                results[name].append(compute_auc(scores, test_documents, label))
        for name, values in results.items():
            print(f"{name:32} AUC {mean(values):.3f} over {len(values)} topics")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("tdcs", "opensearch_home", "corpus", "trials"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as directory,
        tempfile.TemporaryDirectory() as node_directory,
        start_node(Path(arguments.opensearch_home).resolve(), node_directory) as node,
    ):
        print("OpenSearch", node.send_request("GET", "/")["version"]["number"], flush=True)
        check = ExportCheck(arguments.tdcs, node, Path(directory))
        check.check_edge_case_keywords()
        check.report_auc(arguments.corpus, arguments.trials)


if __name__ == "__main__":
    main()
