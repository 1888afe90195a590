/** A rail's links, rings and receive slots, and the progress actor that polls them. */
@NullMarked
package io.roundhouse.internal.rail;

import org.jspecify.annotations.NullMarked;
