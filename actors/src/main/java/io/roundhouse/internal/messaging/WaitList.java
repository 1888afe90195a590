package io.roundhouse.internal.messaging;

import io.roundhouse.internal.transfer.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep has found waiting.
 *
 * @param collectives the oldest transfers of collectives, oldest first
 * @param overdue the first of the program's transfers that have newly waited for too long
 */
public record WaitList(
    int count,
    @Nullable Wait longest,
    List<Wait> collectives,
    @Nullable Wait overdue,
    int overdueCount) {}
