package io.roundhouse.internal.board;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Signature;
import org.jspecify.annotations.Nullable;

/**
 * A member's latest calls in its panel, by which the others name a mismatch. They read while it
 * writes, so each entry ends with a check.
 */
public final class CallLog {
  public static final int CALLS = 256;
  private static final int ENTRY_BYTES = 4 * Long.BYTES;
  static final int BYTES = CALLS * ENTRY_BYTES;

  private CallLog() {}

  static void write(FrameMemory panel, int log, long call, Signature signature) {
    long what = signature.call();
    long count = signature.count();
    panel.putLongs(entryOf(log, call), call, what, count, check(call, what, count));
  }

  static @Nullable Signature read(FrameMemory panel, int log, long call) {
    int entry = entryOf(log, call);
    long what = panel.getLong(entry + Long.BYTES);
    long count = panel.getLong(entry + 2 * Long.BYTES);
    return panel.getLong(entry) == call
            && panel.getLong(entry + 3 * Long.BYTES) == check(call, what, count)
        ? new Signature(what, count)
        : null;
  }

  private static int entryOf(int log, long call) {
    return log + ((int) call & (CALLS - 1)) * ENTRY_BYTES;
  }

  private static long check(long call, long what, long count) {
    return ~call * 0x9E3779B97F4A7C15L + what * 0xBF58476D1CE4E5B9L + count;
  }
}
