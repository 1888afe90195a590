/**
 * Sends, receives, probes and runs of collectives, and the communicator's state that they point to.
 */
@NullMarked
package io.roundhouse.internal.operation;

import org.jspecify.annotations.NullMarked;
