# Sourced by the scripts that need Open MPI or MPICH. They define die.

# Prints the folder of openmpi or mpich: $OPENMPI_HOME or $MPICH_HOME, or else version 5 from
# conda-forge, which micromamba installs into ~/.cache/roundhouse on first use.
mpi_home() {
  local variable=${1^^}_HOME folder=${XDG_CACHE_HOME:-$HOME/.cache}/roundhouse/$1
  if [[ -n ${!variable:-} ]]; then
    folder=${!variable}
  elif [[ ! -x $folder/bin/mpiexec ]]; then
    command -v micromamba >/dev/null || die "install micromamba, or set OPENMPI_HOME and MPICH_HOME"
    micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$1=5" >&2 || die "cannot install $1"
  fi
  echo "$folder"
}

# build_twin HOME PROGRAM [SOURCE] compiles the source, or else mpi-bench.c, against the MPI in HOME.
build_twin() {
  [[ -f $1/include/mpi.h ]] || die "there is no include/mpi.h in $1"
  "${CC:-cc}" -O2 "${3:-$(dirname "${BASH_SOURCE[0]}")/mpi-bench.c}" -o "$2" \
    -I"$1/include" -L"$1/lib" -Wl,-rpath,"$1/lib" -lmpi -lm
}

# MPI launchers listen on every interface, so where it is permitted they get a network of loopback alone.
# This sets the array isolated to the words that go before such a command.
isolate_mpi() {
  isolated=()
  if unshare -n ip link set lo up 2>/dev/null; then
    isolated=(unshare -n sh -c 'ip link set lo up && exec "$@"' sh)
  fi
}
