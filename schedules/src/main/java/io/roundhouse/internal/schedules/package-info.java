/** Collective algorithms as data. Nothing here does I/O or holds a buffer. */
@NullMarked
package io.roundhouse.internal.schedules;

import org.jspecify.annotations.NullMarked;
