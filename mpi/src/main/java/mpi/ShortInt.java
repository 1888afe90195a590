package mpi;

/** The record of {@code MPI.SHORT_INT}: a value and its index. */
public final class ShortInt extends Struct {
  private final int valueField = addShort();
  private final int indexField = setOffset(Integer.BYTES).addInt();

  ShortInt() {}

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
  }

  /** A view of one pair. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public short getValue() {
      return getShort(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(short value) {
      putShort(valueField, value);
    }

    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
