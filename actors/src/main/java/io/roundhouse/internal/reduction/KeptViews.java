package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A thread's views of the staging slots that come round again and again. Making a view allocates,
 * so a segment earns one only by being the sole user of its entry for a while. Slots that take
 * turns at an entry, and segments that come once, go without.
 */
final class KeptViews {
  private static final int ENTRIES = 251;
  private static final int USES_TO_EARN_A_VIEW = 16;
  private static final ThreadLocal<KeptViews> CURRENT = ThreadLocal.withInitial(KeptViews::new);

  private final @Nullable FloatingViews[] kept = new FloatingViews[ENTRIES];
  private final @Nullable MemorySegment[] lastUser = new MemorySegment[ENTRIES];
  private final int[] usesInARow = new int[ENTRIES];

  private KeptViews() {}

  static @Nullable FloatingViews of(MemorySegment source) {
    return source.byteSize() <= FloatingViews.LARGEST_BYTES ? CURRENT.get().find(source) : null;
  }

  @SuppressWarnings("ReferenceEquality") // Equal segments may differ in length and lifetime.
  private @Nullable FloatingViews find(MemorySegment source) {
    int index = Math.floorMod(source.address() >> 6, ENTRIES);
    if (lastUser[index] != source) {
      lastUser[index] = source;
      usesInARow[index] = 0;
    }
    FloatingViews views = kept[index];
    if (views != null && views.memory() == source) {
      return views;
    }
    if (++usesInARow[index] < USES_TO_EARN_A_VIEW) {
      return null;
    }
    kept[index] = FloatingViews.of(source);
    return kept[index];
  }
}
