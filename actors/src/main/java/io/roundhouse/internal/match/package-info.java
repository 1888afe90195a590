/** The queues in which receives and messages wait for each other, by MPI's rules. */
@NullMarked
package io.roundhouse.internal.match;

import org.jspecify.annotations.NullMarked;
