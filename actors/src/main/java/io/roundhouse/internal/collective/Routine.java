package io.roundhouse.internal.collective;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.transfer.Call;
import org.jspecify.annotations.Nullable;

/**
 * All that a collective call is, but for its buffers. The call's {@code toString} names it in
 * errors.
 */
public record Routine(
    Call call,
    Script script,
    ElementType type,
    int unitBytes,
    @Nullable Combiner combiner,
    @Nullable Sequel sequel) {
  long scratchBytes() {
    return script.scratchUnits * unitBytes;
  }
}
