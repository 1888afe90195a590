/** The algorithms, in a class for each operation, and the building blocks that they share. */
@NullMarked
package io.roundhouse.internal.schedules.algorithms;

import org.jspecify.annotations.NullMarked;
