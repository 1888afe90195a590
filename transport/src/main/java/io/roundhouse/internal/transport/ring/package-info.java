/** The bookkeeping of a frame ring that is mirrored across a network. No I/O. */
@NullMarked
package io.roundhouse.internal.transport.ring;

import org.jspecify.annotations.NullMarked;
