/** Links over TCP: one rail a network interface. */
@NullMarked
package io.roundhouse.internal.transport.tcp;

import org.jspecify.annotations.NullMarked;
