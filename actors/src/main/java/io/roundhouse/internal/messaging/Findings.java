package io.roundhouse.internal.messaging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep has found waiting.
 *
 * @param collectives the oldest transfers of collectives, oldest first
 * @param overdue the first of the program's transfers that have newly waited for too long
 */
public record Findings(
    int count,
    @Nullable Sighting longest,
    List<Sighting> collectives,
    @Nullable Sighting overdue,
    int overdueCount) {}
