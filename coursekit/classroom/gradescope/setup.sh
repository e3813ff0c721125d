#!/usr/bin/env bash
# Runs once, as root, when Gradescope builds the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
umask 022
chmod 700 "$root/source"  # it holds the seed

if ! /usr/bin/python3 -m pip --version >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
fi
/usr/bin/python3 -m pip install --quiet --target "$root/tools" uv

# Students' code runs as another user, so Python must not be one under root's home. If the system's
# is too old, uv fetches one.
export UV_PYTHON_INSTALL_DIR="$root/python"
uv="$root/tools/bin/uv"
if /usr/bin/python3 -c "import sys; sys.exit(sys.version_info < (3, 11))"; then
  "$uv" venv --quiet --no-project --python /usr/bin/python3 "$root/venv"
else
  "$uv" venv --quiet --no-project --managed-python --python 3.12 "$root/venv"
fi
"$uv" pip install --quiet --compile-bytecode --python "$root/venv" "$root"/source/coursekit-*.whl

# The image runs on other machines than the one that builds it, so compile for any CPU.
export COURSEKIT_CACHE="$root/cache" NUMBA_CPU_NAME=generic
"$root/venv/bin/python" -P -c "from coursekit.games import warm_up; warm_up()"
