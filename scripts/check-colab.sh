#!/usr/bin/env bash
# Tries the one-file notebook in a kernel with Colab's versions. Needs micromamba, and the kit
# installed with its test extra. The first run builds the kernel in $COLAB_HOME. Arguments go to pytest.
set -euo pipefail
kit=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${COLAB_HOME:=${TMPDIR:-/tmp}/featurekit-colab}"
cd "$COLAB_HOME"
export COLAB_PYTHON=$PWD/venv/bin/python

if [ ! -e ready ]; then
  micromamba create --quiet --yes --prefix "$PWD/python" --channel conda-forge python=3.13
  python/bin/python -m venv venv
  # From pip-freeze.txt in github.com/googlecolab/backend-info, as of August 2026.
  "$COLAB_PYTHON" -m pip install --quiet pip==24.1.2 ipykernel==6.17.1 ipython==7.34.0 \
    jinja2==3.1.6 joblib==1.5.3 jupyter-client==7.4.9 matplotlib==3.10.0 numpy==2.1.3 \
    pandas==2.2.3 psutil==5.9.5 pyarrow==18.1.0 rich==13.9.4 scikit-learn==1.6.1 scipy==1.16.3 \
    traitlets==5.7.1
  touch ready
fi

cd "$kit"
python -m pytest tests/colab_trial.py "$@"
