package mpjbuf;

/** The bytes that {@code Comm.Pack} fills, and that are sent and received as {@code MPI.PACKED}. */
public class Buffer {
  private final byte[] bytes;
  private final RawBuffer raw;
  private int size;

  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  /** The raw buffer and the offset have no effect. */
  public Buffer(RawBuffer raw, int offset, int capacity) {
    this.raw = raw;
    bytes = new byte[capacity];
  }

  public int getCapacity() {
    return bytes.length;
  }

  /** Returns how many bytes have been packed. */
  public int getSize() {
    return size;
  }

  public void setSize(int size) {
    this.size = size;
  }

  /** Returns what {@link BufferFactory#destroy} takes. It does not hold the bytes. */
  public RawBuffer getStaticBuffer() {
    return raw;
  }

  /** Returns the bytes themselves. */
  public byte[] getDynamicBuffer() {
    return bytes;
  }

  /** A buffer can be read without it. */
  public void commit() {}

  public void clear() {
    size = 0;
  }

  /** The garbage collector frees the bytes. */
  public void free() {}
}
