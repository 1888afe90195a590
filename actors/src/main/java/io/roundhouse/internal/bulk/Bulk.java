package io.roundhouse.internal.bulk;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Waits;
import org.agrona.concurrent.NanoClock;

/**
 * What the large messages of all peers share.
 *
 * @param hasDeadline whether a send may time out
 */
public record Bulk(
    Refusals refusals,
    Waits waits,
    ChunkSizes sizes,
    Turns turns,
    boolean hasDeadline,
    NanoClock clock) {}
