#!/usr/bin/env bash
# Installs pyspark, and checks score.py on a local cluster against one machine's scores.
set -euo pipefail

if [[ $# -ne 1 || ! -f $1 || ! -x $1 ]]; then
    echo "usage: $0 TDCS_BINARY" >&2
    exit 2
fi
script_directory=$(cd "$(dirname "$0")" && pwd)
venv=${XDG_CACHE_HOME:-$HOME/.cache}/tdcs/spark-venv

install_package() {
    if [[ $EUID -ne 0 ]] || ! command -v apt-get >/dev/null; then
        echo "$0: install $2 first" >&2
        exit 2
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$1" >/dev/null
}

"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>/dev/null || install_package default-jre-headless "Java 17 or 21"

# The copy of the requirements is made last, so it marks a finished installation.
if ! cmp -s "$script_directory/requirements.txt" "$venv/requirements.txt"; then
    python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv "Python 3.10 or later, with venv"
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$script_directory/requirements.txt"
    cp "$script_directory/requirements.txt" "$venv/"
fi

export PATH=$venv/bin:$PATH PYSPARK_PYTHON=$venv/bin/python
SPARK_HOME=$(python -c "import pyspark; print(pyspark.__path__[0])")
export SPARK_HOME SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
# The local cluster leaves its executors' files and logs there.
trap 'rm -rf "$venv"/lib/*/site-packages/pyspark/work' EXIT
python "$script_directory/check.py" "$1"
