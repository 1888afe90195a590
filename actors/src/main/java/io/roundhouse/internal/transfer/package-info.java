/** Sends, receives and probes, as the messaging actor gets them. */
@NullMarked
package io.roundhouse.internal.transfer;

import org.jspecify.annotations.NullMarked;
