package mpi;

/** The record of {@code MPI.FLOAT_INT}: a value and its index. */
public final class FloatInt extends Struct {
  private final int valueField = addFloat();
  private final int indexField = addInt();

  FloatInt() {}

  @Override
  protected FloatInt.Data newData() {
    return new FloatInt.Data();
  }

  /** A view of one pair. */
  @SuppressWarnings("SameNameButDifferent")
  public final class Data extends Struct.Data {
    public float getValue() {
      return getFloat(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(float value) {
      putFloat(valueField, value);
    }

    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
