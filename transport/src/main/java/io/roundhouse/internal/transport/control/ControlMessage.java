package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.os.Descriptors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Bytes on their way to or from a control connection, and the descriptors that they own.
 *
 * <pre>
 * | body length | descriptor count | number | body ... |
 * </pre>
 *
 * @param number its place among the sender's messages to this rank, from 1; else 0
 */
record ControlMessage(ByteBuffer bytes, int number, List<Integer> descriptors) {
  static final int HEADER_BYTES = 3 * Integer.BYTES;

  /** Copies the body behind a header, and duplicates the descriptors. */
  static ControlMessage framed(byte[] body, List<Integer> descriptors) {
    ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + body.length);
    bytes.putInt(body.length).putInt(descriptors.size()).putInt(0).put(body).flip();
    ControlMessage message = new ControlMessage(bytes, 0, new ArrayList<>());
    try {
      for (int descriptor : descriptors) {
        message.descriptors.add(Descriptors.duplicate(descriptor));
      }
    } catch (RuntimeException e) {
      message.closeDescriptors();
      throw e;
    }
    return message;
  }

  static ControlMessage unframed(byte[] bytes) {
    return new ControlMessage(ByteBuffer.wrap(bytes), 0, new ArrayList<>());
  }

  /** For one that is {@link #framed}. */
  ControlMessage numbered(int place) {
    return new ControlMessage(bytes.putInt(2 * Integer.BYTES, place), place, descriptors);
  }

  /** The same bytes, for one more connection. */
  ControlMessage again() {
    return new ControlMessage(bytes.duplicate().rewind(), number, new ArrayList<>());
  }

  void closeDescriptors() {
    descriptors.forEach(Descriptors::close);
    descriptors.clear();
  }
}
