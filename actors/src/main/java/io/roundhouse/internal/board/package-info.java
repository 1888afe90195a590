/** The shared memory on which the ranks of one host run a communicator's collectives. */
@NullMarked
package io.roundhouse.internal.board;

import org.jspecify.annotations.NullMarked;
