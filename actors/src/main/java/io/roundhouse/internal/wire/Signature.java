package io.roundhouse.internal.wire;

/**
 * The arguments of a collective call on which all ranks must agree.
 *
 * @param call from the top: 8 bits of operation, 8 of element type, 16 of reduction, 32 of root
 * @param count the elements, or a digest of the counts
 */
public record Signature(long call, long count) {
  /**
   * In place of the root: this rank cannot tell, and agrees with whatever the others have there.
   */
  public static final int ANY_DETAIL = -1;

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
    return call >>> 32 == other.call >>> 32
        && count == other.count
        && (root() == other.root() || root() == ANY_DETAIL || other.root() == ANY_DETAIL);
  }
}
