package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.Grant;

/**
 * A filled staging slot, and the grant that it answers.
 *
 * @param pacedBytes what it takes of the port's window
 */
record StagedChunk(Slot slot, Grant grant, int pacedBytes) {}
