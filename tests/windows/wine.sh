# Shared by scripts/setup-wine and scripts/test-wine.
# Outside the work tree, since a prefix holds a link to /.
CACHE=${DAIMON_WINE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/daimon-dev/wine}
PYTHON_DIR=$CACHE/python
WINE=/usr/lib/wine/wine64
WINESERVER=/usr/lib/wine/wineserver
PATH=$PATH:$HOME/.local/bin
export WINEPREFIX=$CACHE/prefix WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
export WINEPATH="Z:$PYTHON_DIR;Z:$PYTHON_DIR/Library/bin"
export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase=n,b'

# Succeeds, and prints their names, if any of these programs is absent.
missing_programs() {
  local program absent=()
  for program in "$@"; do
    command -v "$program" >/dev/null || absent+=("$program")
  done
  ((${#absent[@]})) && echo "${absent[*]}"
}

# Optional on a contributor's machine; never in CI.
leave_out() {
  echo "The Windows tests under Wine are left out: $1 not found." >&2
  [[ -z ${CI:-} ]] && exit 0 || exit 1
}

# A prefix has one Wine server, tied to one display, so runs take turns.
lock_cache() {
  mkdir -p "$CACHE"
  exec 9>"$CACHE/lock"
  flock 9
}
