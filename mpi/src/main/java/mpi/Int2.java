package mpi;

/** The record of {@code MPI.INT2}: a value and its index. */
public final class Int2 extends Struct {
  private final int valueField = addInt();
  private final int indexField = addInt();

  Int2() {}

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
  }

  /** A view of one pair. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public int getValue() {
      return getInt(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(int value) {
      putInt(valueField, value);
    }

    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
