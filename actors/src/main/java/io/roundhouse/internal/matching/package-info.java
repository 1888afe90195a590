/** Matches sends with receives, and runs the rendezvous and flow control between ranks. */
@NullMarked
package io.roundhouse.internal.matching;

import org.jspecify.annotations.NullMarked;
