package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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

  /** Weak, so that they do not keep the memory of a closed board. */
  private final List<@Nullable WeakReference<FloatingViews>> kept =
      new ArrayList<>(Collections.nCopies(ENTRIES, null));

  private final long[] lastUser = new long[ENTRIES];
  private final int[] usesInARow = new int[ENTRIES];

  private KeptViews() {}

  static @Nullable FloatingViews of(MemorySegment source) {
    return source.byteSize() <= FloatingViews.LARGEST_BYTES ? CURRENT.get().find(source) : null;
  }

  @SuppressWarnings("ReferenceEquality") // Equal segments may differ in length and lifetime.
  private @Nullable FloatingViews find(MemorySegment source) {
    int index = Math.floorMod(source.address() >> 6, ENTRIES);
    if (lastUser[index] != source.address()) {
      lastUser[index] = source.address();
      usesInARow[index] = 0;
    }
    WeakReference<FloatingViews> entry = kept.get(index);
    FloatingViews views = entry == null ? null : entry.get();
    if (views != null && views.memory() == source) {
      return views;
    }
    if (++usesInARow[index] < USES_TO_EARN_A_VIEW) {
      return null;
    }
    usesInARow[index] = 0;
    views = FloatingViews.of(source);
    kept.set(index, new WeakReference<>(views));
    return views;
  }
}
