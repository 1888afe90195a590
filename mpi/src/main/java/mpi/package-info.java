/**
 * Runs programs that were written for Open MPI's Java bindings, mpiJava or MPJ Express. The calls
 * mean what the MPI standard says, and their comments tell only what it leaves open. Start at
 * {@link mpi.MPI} and {@link mpi.Comm}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
