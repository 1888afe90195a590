/** The network's parameters, and the degrees and sizes that the algorithms derive from them. */
@NullMarked
package io.roundhouse.internal.schedules.tuning;

import org.jspecify.annotations.NullMarked;
