/** The benchmarks. Keep their method the same as that of {@code bench/mpi-bench.c}. */
@NullMarked
package io.roundhouse.internal.cli.bench;

import org.jspecify.annotations.NullMarked;
