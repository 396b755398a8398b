"""Score a Parquet or JSON Lines data set with tdcs topics, and write it as Parquet.

    spark-submit spark/score.py -t water.ron -t roads.ron reports/ scored/
    spark-submit spark/score.py -t codebook.ron --best reports/ scored/

The output has the input's columns, then `scores` (a float for each topic) and `matches`, and with --best, `best`.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.json
from pyspark import SparkFiles, TaskContext
from pyspark.sql import DataFrame, SparkSession, functions, types
from pyspark.sql.pandas.types import to_arrow_schema

TITLE_NAMES = ["title", "headline", "subject", "summary"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("input", help="a file or directory, at any address that Spark reads")
    parser.add_argument("output", help="the directory to write, which must not exist")
    parser.add_argument("-t", "--topic", action="append", required=True, help="a topic or codebook file; repeatable")
    parser.add_argument("--best", action="store_true", help="name the matching topic with the highest score")
    parser.add_argument("--input-format", choices=["parquet", "json"], help="default: json if the name says so")
    parser.add_argument("--text-column", action="append", help="default: title and text; repeat to join several")
    parser.add_argument("--tdcs", default="tdcs", help="a binary that runs on the driver and on the executors")
    return parser.parse_args()


def run_tdcs(binary: str, topics: list[str], lines: list[str], thread_count: int) -> bytes:
    """One line of scores for each of `lines`. Any other row count raises RuntimeError."""
    process = subprocess.run(
        [binary, "score", "--best", *(f"--topic={topic}" for topic in topics), "-"],
        input="".join(f"{line}\n" for line in lines).encode(),
        capture_output=True,
        env={**os.environ, "RAYON_NUM_THREADS": str(thread_count)},
        check=False,
    )
    output_row_count = process.stdout.count(b"\n")
    if process.returncode != 0 or output_row_count != len(lines):
        message = process.stderr.decode(errors="replace").strip()
        raise RuntimeError(
            f"tdcs exited with {process.returncode} after {output_row_count} of {len(lines)} rows. {message}"
        )
    return process.stdout


def score_partition(
    file_names: list[str], schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Replaces each batch's last column, the documents as JSON, with the columns of `schema`."""
    binary, *topics = map(SparkFiles.get, file_names)
    task = TaskContext.get()
    options = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    for batch in filter(len, batches):
        *columns, lines = batch.columns
        score_lines = run_tdcs(binary, topics, lines.to_pylist(), task.cpus() if task else 1)
        scored = pyarrow.json.read_json(io.BytesIO(score_lines), parse_options=options)
        yield from pa.table(columns + scored.columns, names=batch.schema.names[:-1] + schema.names).to_batches()


def read_documents(spark: SparkSession, path: str, input_format: str | None) -> DataFrame:
    has_json_extension = path.rstrip("/").lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))
    if input_format == "json" or (input_format is None and has_json_extension):
        # By default Spark would turn a malformed line into a row of nulls.
        return spark.read.json(path, mode="FAILFAST")
    return spark.read.parquet(path)


def build_result_schema(topic_names: list[str], include_best: bool) -> types.StructType:
    schema = (
        types.StructType()
        .add("scores", types.StructType([types.StructField(name, types.FloatType()) for name in topic_names]))
        .add("matches", types.ArrayType(types.StringType()))
    )
    return schema.add("best", types.StringType()) if include_best else schema


def has_word_weights(path: str) -> bool:
    """Topic and codebook files do, and sessions do not. Null bytes are dropped, for UTF-16."""
    return b"word_weights" in Path(path).read_bytes().replace(b"\0", b"")


def find_column(names: list[str], name: str) -> int | None:
    """The index of the column `name`, or else of the first whose name differs only in case."""
    if name in names:
        return names.index(name)
    return next((index for index, other in enumerate(names) if other.lower() == name.lower()), None)


def select_text_columns(names: list[str], requested: list[str] | None) -> list[str]:
    """The requested columns, or by default the title and the text, by their positional names."""
    if requested is None:
        titles = [name for name in TITLE_NAMES if find_column(names, name) is not None]
        requested = [*titles[:1], "text"]
    paths = []
    for name in requested:
        column, *keys = [name] if find_column(names, name) is not None else name.split(".")
        if (index := find_column(names, column)) is None:
            sys.exit(f"there is no column {name!r}; choose from {names} with --text-column")
        paths.append(".".join([f"c{index}", *keys]))
    return paths


def score_documents(
    documents: DataFrame, text_columns: list[str] | None, file_names: list[str], result_schema: types.StructType
) -> DataFrame:
    names = list(documents.columns)
    parts = select_text_columns(names, text_columns)
    for index, name in enumerate(names):
        if name.lower() in result_schema.names:
            while find_column(names, name) is not None:
                name = f"input_{name}"
            names[index] = name
    # mapInArrow parses each column's name as a path, so `a.b` must not reach it.
    documents = documents.toDF(*(f"c{index}" for index in range(len(names))))
    line = functions.to_json(functions.struct(functions.concat_ws("\n\n", *parts).alias("text")))
    schema = types.StructType([*documents.schema, *result_schema])
    scored = documents.select("*", line.alias("scores")).mapInArrow(
        partial(score_partition, file_names, to_arrow_schema(result_schema)), schema
    )
    return scored.toDF(*names, *result_schema.names)


def main() -> None:
    arguments = parse_arguments()
    binary = shutil.which(arguments.tdcs) or sys.exit(f"{arguments.tdcs} is not a program; name one with --tdcs")
    try:
        # Gives the topics' names, and finds an invalid topic file before any task starts.
        topic_names = list(json.loads(run_tdcs(binary, arguments.topic, ['{"text": ""}'], 1))["scores"])
    except RuntimeError as error:
        sys.exit(str(error))
    if not all(map(has_word_weights, arguments.topic)):
        sys.exit("executors cannot open a session's corpus; save it with `tdcs distill SESSION --all -o CODEBOOK.ron`")

    with (
        tempfile.TemporaryDirectory() as staging_directory,
        SparkSession.builder.appName("tdcs").getOrCreate() as spark,
    ):
        # Executors get all files in one directory, where two topics' file names could collide.
        file_names = ["tdcs", *(f"tdcs-topic-{index}.ron" for index in range(len(arguments.topic)))]
        for source, name in zip([binary, *arguments.topic], file_names, strict=True):
            spark.sparkContext.addFile(str(shutil.copy(source, Path(staging_directory, name))))
        documents = read_documents(spark, arguments.input, arguments.input_format)
        result_schema = build_result_schema(topic_names, arguments.best)
        scored = score_documents(documents, arguments.text_column, file_names, result_schema)
        scored.write.parquet(arguments.output)


if __name__ == "__main__":
    main()
