package mpjbuf;

/** Lets programs make a {@link Buffer} in the way that MPJ Express asks for. */
public final class BufferFactory {
  private BufferFactory() {}

  public static RawBuffer create(int size) {
    return new RawBuffer() {};
  }

  public static void destroy(RawBuffer buffer) {}
}
