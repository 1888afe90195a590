package io.roundhouse.internal.wire;

/**
 * The arguments of a collective call on which all ranks must agree.
 *
 * @param call from the top: 8 bits of operation, 8 of element type, 16 of reduction, 32 of root
 * @param count the elements, or a digest of the counts
 */
public record Signature(long call, long count) {
  public static Signature of(int operation, int type, int reduction, int root, long count) {
    long what = (long) operation << 24 | (long) type << 16 | reduction;
    return new Signature(what << 32 | Integer.toUnsignedLong(root), count);
  }

  public int operation() {
    return (int) (call >>> 56);
  }

  public int type() {
    return (int) (call >>> 48) & 0xff;
  }

  public int reduction() {
    return (int) (call >>> 32) & 0xffff;
  }

  public int root() {
    return (int) call;
  }

  public boolean agreesWith(Signature other) {
    return call == other.call && count == other.count;
  }
}
