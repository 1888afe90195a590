package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.os.Descriptors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Bytes on their way to or from a control connection, and the descriptors that they own.
 *
 * <pre>
 * | body length | descriptor count | body ... |
 * </pre>
 */
record ControlMessage(ByteBuffer bytes, List<Integer> descriptors) {
  static final int HEADER_BYTES = 2 * Integer.BYTES;

  /** Copies the body behind a header, and duplicates the descriptors. */
  static ControlMessage framed(byte[] body, List<Integer> descriptors) {
    ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + body.length);
    bytes.putInt(body.length).putInt(descriptors.size()).put(body).flip();
    ControlMessage message = new ControlMessage(bytes, new ArrayList<>());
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
    return new ControlMessage(ByteBuffer.wrap(bytes), new ArrayList<>());
  }

  void closeDescriptors() {
    descriptors.forEach(Descriptors::close);
    descriptors.clear();
  }
}
