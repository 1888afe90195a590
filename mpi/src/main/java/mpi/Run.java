package mpi;

import org.jspecify.annotations.Nullable;

/** Evenly spaced blocks of elements of one kind. All figures are in bytes. */
record Run(Basic kind, long offset, long length, long blocks, long stride) {
  long size() {
    return length * blocks;
  }

  Run shifted(long by) {
    return new Run(kind, offset + by, length, blocks, stride);
  }

  /** Null if the copies do not form one run. */
  @Nullable Run repeated(long count, long step) {
    if (count == 1) {
      return this;
    }
    if (blocks == 1) {
      return step == length
          ? new Run(kind, offset, length * count, 1, 0)
          : new Run(kind, offset, length, count, step);
    }
    return step == blocks * stride ? new Run(kind, offset, length, blocks * count, stride) : null;
  }

  boolean isFollowedBy(Run next) {
    return blocks == 1 && next.blocks == 1 && next.offset == offset + length;
  }
}
