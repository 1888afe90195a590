package mpi;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Packs regions end to end into bytes. Objects come after the length of their encoding. */
final class Packing {
  private Packing() {}

  static int size(int count, Datatype type) {
    Layout layout = Datatype.require(type).layout();
    if (layout.kind() == Basic.OBJECT) {
      throw new MPIException(MPI.ERR_TYPE, "The packed size of MPI.OBJECT is not known in advance");
    }
    if (count < 0 || count * layout.size() > Integer.MAX_VALUE) {
      throw new MPIException(
          MPI.ERR_COUNT, "The count " + count + " of " + type + " cannot be packed");
    }
    return (int) (count * layout.size());
  }

  /** Returns the position after the data. */
  static int pack(Region data, byte[] packed, int position) {
    if (data.holdsObjects()) {
      byte[] encoded = Encoding.encode(data);
      int end = requireRoom(packed, position, Integer.BYTES + (long) encoded.length);
      ByteBuffer.wrap(packed).position(position).putInt(encoded.length).put(encoded);
      return end;
    }
    int end = requireRoom(packed, position, data.bytes());
    data.packInto(packed, position);
    return end;
  }

  static int unpack(byte[] packed, int position, Region into) {
    if (into.holdsObjects()) {
      int start = requireRoom(packed, position, Integer.BYTES);
      int end =
          requireRoom(
              packed, start, Integer.toUnsignedLong(ByteBuffer.wrap(packed).getInt(position)));
      Encoding.decodeInto(into, Arrays.copyOfRange(packed, start, end));
      return end;
    }
    int end = requireRoom(packed, position, into.bytes());
    into.unpack(packed, position, into.bytes());
    return end;
  }

  private static int requireRoom(byte[] packed, int position, long bytes) {
    if (position < 0 || position + bytes > packed.length) {
      throw new MPIException(
          MPI.ERR_TRUNCATE,
          "%d bytes at the position %d do not fit a packed buffer of %d bytes"
              .formatted(bytes, position, packed.length));
    }
    return (int) (position + bytes);
  }
}
