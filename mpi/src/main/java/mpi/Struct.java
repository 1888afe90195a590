package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record that lies in a byte buffer. A subclass adds the fields, each of which is then
 * known by its offset, and gives its {@link Data} class accessors for them.
 */
@SuppressWarnings({
  "TypeParameterUnusedInFormals",
  "unchecked"
}) // Programs rely on these signatures.
public abstract class Struct {
  private record Field(Datatype type, int offset, int count) {}

  private final List<Field> fields = new ArrayList<>();
  private int end;
  private @Nullable Datatype type;

  public Struct() {}

  /** Returns the bytes from one record of an array to the next. */
  public final int getExtent() {
    return getType().getExtent();
  }

  /** No field can be added afterwards. */
  public final synchronized Datatype getType() {
    if (type == null) {
      type =
          Datatype.createStruct(
              fields.stream().mapToInt(Field::count).toArray(),
              fields.stream().mapToInt(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(Datatype[]::new));
    }
    return type;
  }

  protected abstract Data newData();

  public final <T extends Data> T getData(ByteBuffer buffer) {
    return getData(buffer, 0);
  }

  public final <T extends Data> T getData(ByteBuffer buffer, int index) {
    return dataAt(buffer, Math.multiplyExact(index, getExtent()));
  }

  public final <T extends Data> T getData(byte[] array) {
    return getData(array, 0);
  }

  public final <T extends Data> T getData(byte[] array, int index) {
    return getData(ByteBuffer.wrap(array).order(ByteOrder.nativeOrder()), index);
  }

  /** Says where the next field starts. Without it, fields follow each other without padding. */
  public final synchronized Struct setOffset(int offset) {
    requireOpen();
    if (offset < end) {
      throw new MPIException(
          MPI.ERR_ARG, "The offset " + offset + " lies before the last field's end, " + end);
    }
    end = offset;
    return this;
  }

  public final int addByte() {
    return addByte(1);
  }

  public final int addByte(int count) {
    return addData(MPI.BYTE, count);
  }

  public final int addChar() {
    return addChar(1);
  }

  public final int addChar(int count) {
    return addData(MPI.CHAR, count);
  }

  public final int addShort() {
    return addShort(1);
  }

  public final int addShort(int count) {
    return addData(MPI.SHORT, count);
  }

  public final int addInt() {
    return addInt(1);
  }

  public final int addInt(int count) {
    return addData(MPI.INT, count);
  }

  public final int addLong() {
    return addLong(1);
  }

  public final int addLong(int count) {
    return addData(MPI.LONG, count);
  }

  public final int addFloat() {
    return addFloat(1);
  }

  public final int addFloat(int count) {
    return addData(MPI.FLOAT, count);
  }

  public final int addDouble() {
    return addDouble(1);
  }

  public final int addDouble(int count) {
    return addData(MPI.DOUBLE, count);
  }

  public final int addStruct(Struct struct) {
    return addStruct(struct, 1);
  }

  public final int addStruct(Struct struct, int count) {
    return addData(struct.getType(), count);
  }

  public final int addData(Datatype fieldType) {
    return addData(fieldType, 1);
  }

  public final synchronized int addData(Datatype fieldType, int count) {
    requireOpen();
    int offset = end;
    end = Math.toIntExact(offset + count * Datatype.require(fieldType).layout().extent());
    fields.add(new Field(fieldType, offset, count));
    return offset;
  }

  private void requireOpen() {
    if (type != null) {
      throw new MPIException(MPI.ERR_TYPE, "The Struct is in use, so its fields cannot change");
    }
  }

  private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
    Data data = newData();
    data.buffer = buffer;
    data.offset = offset;
    return (T) data;
  }

  /** A view of one record. A field that is an array takes an index. */
  @SuppressWarnings({
    "ClassCanBeStatic",
    "NullAway.Init"
  }) // Programs' classes extend it as an inner one.
  public abstract class Data {
    private ByteBuffer buffer;
    private int offset;

    public Data() {}

    /** Returns the buffer from this record on. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(buffer, offset);
    }

    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    protected final byte getByte(int field, int index) {
      return buffer.get(at(field, index, Byte.BYTES));
    }

    protected final void putByte(int field, byte value) {
      putByte(field, 0, value);
    }

    protected final void putByte(int field, int index, byte value) {
      buffer.put(at(field, index, Byte.BYTES), value);
    }

    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    protected final char getChar(int field, int index) {
      return buffer.getChar(at(field, index, Character.BYTES));
    }

    protected final void putChar(int field, char value) {
      putChar(field, 0, value);
    }

    protected final void putChar(int field, int index, char value) {
      buffer.putChar(at(field, index, Character.BYTES), value);
    }

    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    protected final short getShort(int field, int index) {
      return buffer.getShort(at(field, index, Short.BYTES));
    }

    protected final void putShort(int field, short value) {
      putShort(field, 0, value);
    }

    protected final void putShort(int field, int index, short value) {
      buffer.putShort(at(field, index, Short.BYTES), value);
    }

    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    protected final int getInt(int field, int index) {
      return buffer.getInt(at(field, index, Integer.BYTES));
    }

    protected final void putInt(int field, int value) {
      putInt(field, 0, value);
    }

    protected final void putInt(int field, int index, int value) {
      buffer.putInt(at(field, index, Integer.BYTES), value);
    }

    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    protected final long getLong(int field, int index) {
      return buffer.getLong(at(field, index, Long.BYTES));
    }

    protected final void putLong(int field, long value) {
      putLong(field, 0, value);
    }

    protected final void putLong(int field, int index, long value) {
      buffer.putLong(at(field, index, Long.BYTES), value);
    }

    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    protected final float getFloat(int field, int index) {
      return buffer.getFloat(at(field, index, Float.BYTES));
    }

    protected final void putFloat(int field, float value) {
      putFloat(field, 0, value);
    }

    protected final void putFloat(int field, int index, float value) {
      buffer.putFloat(at(field, index, Float.BYTES), value);
    }

    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    protected final double getDouble(int field, int index) {
      return buffer.getDouble(at(field, index, Double.BYTES));
    }

    protected final void putDouble(int field, double value) {
      putDouble(field, 0, value);
    }

    protected final void putDouble(int field, int index, double value) {
      buffer.putDouble(at(field, index, Double.BYTES), value);
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    protected final <S extends Struct, D extends Struct.Data> D getData(
        S struct, int field, int index) {
      return ((Struct) struct).dataAt(buffer, at(field, index, struct.getExtent()));
    }

    protected final ByteBuffer getBuffer(Datatype fieldType, int field) {
      return getBuffer(fieldType, field, 0);
    }

    protected final ByteBuffer getBuffer(Datatype fieldType, int field, int index) {
      return MPI.slice(buffer, at(field, index, fieldType.layout().extent()));
    }

    private int at(int field, int index, long width) {
      return Math.toIntExact(offset + field + index * width);
    }
  }
}
