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

# local_mpiexec openmpi|mpich HOME RANKS shm|tcp sets the array mpiexec to the words that start a job on this host.
# Each rank gets a core of its own, or yields when idle if there are too few.
local_mpiexec() {
  local crowded=$(($3 > $(nproc)))
  mpiexec=()
  # MPI launchers listen on every interface, so where it is permitted they get a network of loopback alone.
  if unshare -n ip link set lo up 2>/dev/null; then
    mpiexec=(unshare -n sh -c 'ip link set lo up && exec "$@"' sh)
  fi
  mpiexec+=(env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "$2/bin/mpiexec" -n "$3")
  case $1,$4 in
    openmpi,shm) mpiexec+=(--oversubscribe --mca pml ob1 --mca btl self,sm) ;;
    openmpi,tcp) mpiexec+=(--oversubscribe --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo) ;;
    mpich,shm) mpiexec+=(-hosts 127.0.0.1) ;;
    mpich,tcp)
      mpiexec+=(-hosts 127.0.0.1 -genv MPIR_CVAR_NOLOCAL 1 -genv MPIR_CVAR_CH4_NETMOD ucx -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES lo)
      ;;
  esac
  case $1,$crowded in
    openmpi,1) mpiexec+=(--bind-to none --mca mpi_yield_when_idle 1) ;;
    mpich,1) mpiexec+=(-genv MPIR_CVAR_ENABLE_HEAVY_YIELD 1) ;;
    mpich,0) mpiexec+=(-bind-to core) ;; # Open MPI does so by default.
  esac
}

# netlab_mpiexec openmpi|mpich HOME HOSTS PER-HOST REMOTE-SHELL sets the array mpiexec to the words that start a job
# from lab0 of tests/lab/netlab. Ranks yield when idle if there are too few cores.
netlab_mpiexec() {
  local ranks=$(($3 * $4)) hosts
  local crowded=$((ranks > $(nproc)))
  hosts=$(seq -s, -f "lab%g:$4" 0 $(($3 - 1)))
  mpiexec=(env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "$2/bin/mpiexec" -n "$ranks")
  if [[ $1 == openmpi ]]; then
    mpiexec+=(--prefix "$2" --host "$hosts" --bind-to none --leave-session-attached --mca plm_rsh_agent "$5"
      --mca plm_rsh_no_tree_spawn 1 --mca pml ob1 --mca btl self,sm,tcp --mca btl_tcp_if_include rail0
      --mca mpi_yield_when_idle "$crowded")
  else
    mpiexec+=(-hosts "$hosts" -launcher ssh -launcher-exec "$5" -genv UCX_TLS tcp,self -genv MPIR_CVAR_ENABLE_HEAVY_YIELD "$crowded")
  fi
}
