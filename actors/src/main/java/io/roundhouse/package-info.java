/** Asynchronous, MPI-style communication. Start with {@link io.roundhouse.Roundhouse}. */
@NullMarked
package io.roundhouse;

import org.jspecify.annotations.NullMarked;
