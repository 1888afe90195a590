/** Users' memory, contiguous or strided, seen as runs of packed bytes. */
@NullMarked
package io.roundhouse.internal.memory;

import org.jspecify.annotations.NullMarked;
