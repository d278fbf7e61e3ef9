#!/usr/bin/env bash
# Runs the kit's Windows tests on Windows CPython under wine. Needs wine and micromamba on Linux.
# The first run builds an environment in $WINE_HOME. Arguments go to pytest.
set -euo pipefail
kit=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${WINE_HOME:=${TMPDIR:-/tmp}/featurekit-wine}"
cd "$WINE_HOME"
export WINEPREFIX=$PWD/prefix WINEDEBUG=-all WINEPATH=Z:$PWD/python/Library/bin
# NumPy needs Microsoft's C runtime, which comes with conda-forge's Python, in place of wine's.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe=d'
for_windows=(--quiet --platform win_amd64 --python-version 3.12 --only-binary :all:)

# Python under wine can write to a pipe but not to a file. Wine's own services start first and
# apart, or they would hold that pipe open.
mkdir -p "$WINEPREFIX"
{ wineserver --persistent=60 || true; wine wineboot; } </dev/null >/dev/null 2>&1
windows() { wine "$@" </dev/null 2>&1 | cat; }

if [ ! -e ready ]; then
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --root-prefix "$PWD/mamba" \
    --prefix "$PWD/python" --platform win-64 --channel conda-forge python=3.12
  # Wine takes lib/ for Lib/, and lacks a function that _wmi imports.
  rm -r python/lib python/DLLs/_wmi.pyd
  windows winecfg -v win10
  windows python/python.exe -m venv --without-pip venv
  # pip reads "on Windows only" requirements as if on Linux, hence the last two.
  python3 -m pip wheel --quiet --no-deps --wheel-dir wheels "$kit"
  python3 -m pip install "${for_windows[@]}" --no-compile --target venv/Lib/site-packages \
    --constraint "$kit/constraints.txt" wheels/featurekit-*.whl colorama tzdata
  touch ready
fi
python3 -m pip install --quiet --no-deps --no-compile --upgrade --target venv/Lib/site-packages "$kit"

windows venv/Scripts/python.exe -m pytest -p no:cacheprovider "Z:$kit/tests/test_windows.py" "$@"
