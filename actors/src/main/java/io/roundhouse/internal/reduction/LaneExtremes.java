package io.roundhouse.internal.reduction;

/** MIN and MAX of bytes and shorts. */
final class LaneExtremes {
  private static final Lanes BYTES = Lanes.of(Byte.BYTES);
  private static final Lanes SHORTS = Lanes.of(Short.BYTES);

  private LaneExtremes() {}

  static Kernel<byte[]> bytes(BuiltIn extreme) {
    long reversal = extreme.reversal();
    return WordBlocks.onBytes(
        (mine, theirs, words) -> {
          for (int i = 0; i < words; i++) {
            mine[i] = Lanes.select(BYTES.less(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
          }
        });
  }

  static Kernel<short[]> shorts(BuiltIn extreme) {
    long reversal = extreme.reversal();
    return WordBlocks.onShorts(
        (mine, theirs, words) -> {
          for (int i = 0; i < words; i++) {
            mine[i] = Lanes.select(SHORTS.less(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
          }
        });
  }
}
