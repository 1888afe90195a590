/** The control plane: the messages that set links up, and tell of lost peers. */
@NullMarked
package io.roundhouse.internal.transport.control;

import org.jspecify.annotations.NullMarked;
