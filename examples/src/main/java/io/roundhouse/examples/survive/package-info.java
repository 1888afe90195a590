/** A job that outlives some of its ranks. */
@NullMarked
package io.roundhouse.examples.survive;

import org.jspecify.annotations.NullMarked;
