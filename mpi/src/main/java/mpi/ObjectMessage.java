package mpi;

/**
 * A probe sees only a message's length, but programs ask it how many objects there are. So the
 * message is padded, by less than 32 bytes an object, until its length tells: the lowest five bits
 * say how many binary digits the count has, and the next bits are those digits without the first.
 */
final class ObjectMessage {
  private static final int WIDTH_BITS = 5;

  private ObjectMessage() {}

  static byte[] of(Region objects) {
    byte[] encoded = Encoding.encode(objects);
    long count = objects.bytes();
    if (count == 0) {
      return encoded;
    }
    long leading = Long.highestOneBit(count);
    long ending = (count - leading) << WIDTH_BITS | (Long.SIZE - Long.numberOfLeadingZeros(count));
    byte[] padded =
        (byte[])
            Basic.BYTE.newArray(
                encoded.length + Math.floorMod(ending - encoded.length, leading << WIDTH_BITS));
    System.arraycopy(encoded, 0, padded, 0, encoded.length);
    return padded;
  }

  static long countIn(long length) {
    int digits = (int) (length & ((1 << WIDTH_BITS) - 1));
    long leading = 1L << digits >> 1;
    return digits == 0 ? 0 : leading + ((length >> WIDTH_BITS) & (leading - 1));
  }
}
