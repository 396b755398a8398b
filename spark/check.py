"""Runs score.py on a local cluster of two executors. Start it with check.sh."""

import json
import shlex
import subprocess
import sys
import tempfile
from datetime import datetime, timezone
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
CORPUS = SCRIPT_DIRECTORY.parent / "corpora" / "city-reports.jsonl"
TOPICS = {"water": "leak,pipe,storm drain", "roads & lanes": "pothole,pav*,-bus"}
CODEBOOK_TABLE = "name,keywords\nparks,playground|bench\nwaste,bin|rubbish\nnoise,loud|music\n"
EDGE_CASE_TEXTS = [None, "", 'a "leak"\r\nin the\tpipe \\ \u2028 \x00 café 水 🚰']
PARTITION_COUNT = 4
SEEN_TIME = datetime(2020, 10, 25, 1, 30, 0, 123456, timezone.utc)
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.cores.max": "2",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.task.maxFailures": "2",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
}


class ClusterCheck:
    def __init__(self, tdcs: str, directory: Path) -> None:
        self.tdcs = tdcs
        self.directory = directory
        self.rows = [json.loads(line) for line in CORPUS.read_bytes().splitlines()]
        self.rows += [{"id": f"x{index}", "label": None, "text": text} for index, text in enumerate(EDGE_CASE_TEXTS)]
        self.topics: list[str] = []
        for name, keywords in TOPICS.items():
            topic = str(directory / str(len(self.topics)) / "topic.ron")
            self.run_tdcs("distill", "-", "-k", keywords, "--name", name, "-o", topic)
            self.topics += ["-t", topic]
        (directory / "codes.csv").write_text(CODEBOOK_TABLE)
        codebook = str(directory / "codes.ron")
        self.run_tdcs("distill", "-", "--codebook", str(directory / "codes.csv"), "--exclusive", "-o", codebook)
        self.topics += ["-t", codebook, "--best"]
        self.expected = [json.loads(line) for line in self.run_tdcs("score", *self.topics).splitlines()]

        for extension in ("parquet", "jsonl"):
            (directory / f"in.{extension}").mkdir()
        for partition in range(PARTITION_COUNT):
            (directory / "in.jsonl" / f"{partition}.jsonl").write_bytes(
                encode_json_lines(self.rows[partition::PARTITION_COUNT])
            )
            extra_columns = {"scores": partition, "a.b": 1, "seen": SEEN_TIME}
            table = pa.Table.from_pylist([row | extra_columns for row in self.rows[partition::PARTITION_COUNT]])
            table = table.rename_columns({"text": "Text"})
            pyarrow.parquet.write_table(table, directory / "in.parquet" / f"{partition}.parquet")

    def run_tdcs(self, *arguments: str) -> bytes:
        return subprocess.check_output([self.tdcs, *arguments], input=encode_json_lines(self.rows))

    def write_faulty_binary(self, fault: str) -> str:
        """A script that runs `fault` on executors, with the real binary as $tdcs, and then that binary."""
        script = self.directory / "faulty"
        script.write_text(
            f"#!/bin/sh\ntdcs={shlex.quote(self.tdcs)} directory={shlex.quote(str(self.directory))}\n"
            f'if [ "$0" != "$directory/faulty" ]; then {fault}; fi\nexec "$tdcs" "$@"\n'
        )
        script.chmod(0o755)
        return str(script)

    def submit_job(self, binary: str, source: str, output: str, should_pass: bool = True) -> str:
        command = ["spark-submit", "--master", "local-cluster[2,1,1024]"]
        command += [f"--conf={key}={value}" for key, value in SETTINGS.items()]
        command += [str(SCRIPT_DIRECTORY / "score.py"), "--tdcs", binary, *self.topics]
        command += [str(self.directory / source), str(self.directory / output)]
        process = subprocess.run(command, cwd=self.directory, capture_output=True, text=True, timeout=900, check=False)
        assert (process.returncode == 0) == should_pass, process.stderr + process.stdout
        return process.stderr + process.stdout

    def assert_matches_local_scores(self, output: str) -> pa.Table:
        table = pyarrow.parquet.read_table(self.directory / output).sort_by("id")
        table = table.rename_columns([name.lower() for name in table.column_names])
        expected = pa.Table.from_pylist([row | scored for row, scored in zip(self.rows, self.expected, strict=True)])
        for column in expected.column_names:
            assert table[column].equals(expected.sort_by("id")[column].cast(table[column].type)), column
        return table

    def check_parquet_input(self) -> None:
        self.submit_job(self.tdcs, "in.parquet", "from-parquet")
        table = self.assert_matches_local_scores("from-parquet")
        assert set(table["input_scores"].to_pylist()) == set(range(PARTITION_COUNT))
        assert set(table["a.b"].to_pylist()) == {1}
        assert {seen.microsecond for seen in table["seen"].to_pylist()} == {123456}

    def check_retry_after_killed_process(self) -> None:
        fault = 'echo "$0" >> "$directory/executors"; if mkdir "$directory/killed"; then "$tdcs" "$@" | head -n 3; kill -9 $$; fi'
        log = self.submit_job(self.write_faulty_binary(fault), "in.jsonl", "from-json")
        assert "tdcs exited with -9 after 3 of" in log, log
        self.assert_matches_local_scores("from-json")
        assert len(set((self.directory / "executors").read_text().splitlines())) == 2

    def check_failure_on_dropped_rows(self) -> None:
        binary = self.write_faulty_binary('"$tdcs" "$@" | head -n 1; exit 0')
        log = self.submit_job(binary, "in.parquet", "failed", should_pass=False)
        assert "tdcs exited with 0 after 1 of" in log, log
        assert not (self.directory / "failed" / "_SUCCESS").exists()


def encode_json_lines(rows: list[object]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def main(tdcs: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        check = ClusterCheck(str(Path(tdcs).resolve()), Path(directory))
        for description, step in {
            "parquet input": check.check_parquet_input,
            "json input survives a killed process": check.check_retry_after_killed_process,
            "a process that drops rows fails the job": check.check_failure_on_dropped_rows,
        }.items():
            step()
            print("ok:", description, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
