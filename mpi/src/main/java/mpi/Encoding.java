package mpi;

import io.roundhouse.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Array;

/** A region as bytes. Objects are the JDK's serialisation of their array. */
final class Encoding {
  static final Codec<byte[]> BYTES = Codec.of(bytes -> bytes, bytes -> bytes);

  private Encoding() {}

  static byte[] encode(Region region) {
    if (!region.holdsObjects() || region.bytes() == 0) {
      byte[] bytes = (byte[]) Basic.BYTE.newArray(region.bytes());
      region.packInto(bytes, 0);
      return bytes;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(region.pack());
    } catch (IOException e) {
      throw new MPIException(MPI.ERR_TYPE, "An MPI.OBJECT cannot be serialised: " + e, e);
    }
    return bytes.toByteArray();
  }

  /** Returns a store of the packed elements. The stream obeys the JVM's serialisation filter. */
  static Object decode(byte[] bytes, Basic kind) {
    if (kind != Basic.OBJECT || bytes.length == 0) {
      return bytes;
    }
    try (ObjectInputStream in = new Input(bytes)) {
      return (Object[]) in.readObject();
    } catch (IOException | ClassNotFoundException | ClassCastException e) {
      throw new MPIException(MPI.ERR_TYPE, "The message cannot be read as MPI.OBJECT: " + e, e);
    }
  }

  /** Returns how much of the region it has filled. */
  static long decodeInto(Region region, byte[] bytes) {
    Object packed = decode(bytes, region.kind());
    int length = Array.getLength(packed);
    if (length > region.bytes()) {
      throw new MPIException(
          MPI.ERR_TRUNCATE,
          "%d %s were sent, but the count allows %d"
              .formatted(length, region.holdsObjects() ? "objects" : "bytes", region.bytes()));
    }
    try {
      region.unpack(packed, 0, length);
    } catch (ArrayStoreException e) {
      throw new MPIException(
          MPI.ERR_TYPE, "The buffer cannot hold an object that was sent: " + e.getMessage(), e);
    }
    return length;
  }

  /** A program that {@code java App.java} has compiled is hidden from this class's own loader. */
  private static final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(
            description.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description);
      }
    }
  }
}
