# Sourced by the other scripts, which set $root. `prepare [--dev] [--compile]` sets up .venv,
# and leaves its programs' folder in $bin.
prepare() {
  local python
  for python in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python ""; do
    [ -n "$python" ] || { echo "duelkit needs Python 3.11 or newer." >&2; exit 2; }
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null </dev/null && break
  done
  "$python" "$root/scripts/bootstrap.py" "$@" </dev/null
  bin="$root/.venv/bin"
  [ -d "$bin" ] || bin="$root/.venv/Scripts"
}
