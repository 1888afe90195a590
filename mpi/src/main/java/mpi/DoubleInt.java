package mpi;

/** The record of {@code MPI.DOUBLE_INT}: a value and its index. */
public final class DoubleInt extends Struct {
  private final int valueField = addDouble();
  private final int indexField = addInt();

  DoubleInt() {}

  @Override
  protected DoubleInt.Data newData() {
    return new DoubleInt.Data();
  }

  /** A view of one pair. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public double getValue() {
      return getDouble(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(double value) {
      putDouble(valueField, value);
    }

    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
