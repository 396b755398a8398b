"""Measures the wall time and peak memory of a command, and prints result tables."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

RELEASE_DIRECTORY = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent.parent / "target")) / "release"
TDCS = RELEASE_DIRECTORY / "tdcs"
EXAMPLES_DIRECTORY = RELEASE_DIRECTORY / "examples"


@dataclass
class Measurement:
    seconds: float
    peak_megabytes: float
    output: str


def measure_run(*command: object, output_path: Path | None = None) -> Measurement:
    """Runs a command. Its standard output is returned, or written to `output_path` if that is given."""
    # OPENBLAS_* variables would restrict the peers' BLAS to an older instruction set than the CPU supports.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    with (
        open(output_path, "w+") if output_path else tempfile.TemporaryFile("w+") as output,
        tempfile.NamedTemporaryFile() as peak_memory_file,
    ):
        # A child of this process would report this process's peak memory, if that were higher.
        arguments = ["time", "--format=%M", f"--output={peak_memory_file.name}", *map(str, command)]
        start_time = time.perf_counter()
        subprocess.run(arguments, stdin=subprocess.DEVNULL, stdout=output, env=environment, check=True)
        seconds = time.perf_counter() - start_time
        output.seek(0)
        return Measurement(seconds, int(peak_memory_file.read()) / 1024, "" if output_path else output.read())


def measure_fastest_run(repeat_count: int, *command: object, output_path: Path | None = None) -> Measurement:
    return min(
        (measure_run(*command, output_path=output_path) for _ in range(repeat_count)),
        key=lambda measurement: measurement.seconds,
    )


def measure_latencies(model: Path) -> dict[str, str]:
    """The 99th percentile of the workbench's latency until the new topic is drawn, and until its AUC is."""
    keys = json.loads(measure_run(TDCS, model, "--measure-latency").output)
    return {
        f"Key: {key}": f"{milliseconds['p99']:.1f} ms ({milliseconds['measured_p99']:.1f})"
        for key, milliseconds in keys.items()
    }


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
