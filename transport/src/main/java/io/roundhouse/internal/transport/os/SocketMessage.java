package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A struct msghdr with one buffer and at most one struct cmsghdr, which carries descriptors. */
final class SocketMessage {
  static final long MSG_IOV = 16;
  static final long MSG_IOVLEN = 24;
  private static final long MSG_CONTROL = 32;
  private static final long MSG_CONTROLLEN = 40;
  private static final long MSG_FLAGS = 48;
  static final long MSGHDR_BYTES = 56;

  private static final long CMSG_LEN = 0;
  private static final long CMSG_LEVEL = 8;
  private static final long CMSG_TYPE = 12;
  private static final long CMSG_DATA = 16;

  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_CTRUNC = 8;

  private final MemorySegment header;
  private final MemorySegment control;

  private SocketMessage(Arena arena, MemorySegment data, int descriptors) {
    header = arena.allocate(MSGHDR_BYTES, 8);
    control = arena.allocate(CMSG_DATA + (long) descriptors * Integer.BYTES, 8);
    MemorySegment vector = arena.allocateFrom(JAVA_LONG, data.address(), data.byteSize());
    header.set(JAVA_LONG, MSG_IOV, vector.address());
    header.set(JAVA_LONG, MSG_IOVLEN, 1);
    if (descriptors > 0) {
      header.set(JAVA_LONG, MSG_CONTROL, control.address());
      header.set(JAVA_LONG, MSG_CONTROLLEN, control.byteSize());
    }
  }

  static SocketMessage toSend(Arena arena, MemorySegment data, List<Integer> descriptors) {
    SocketMessage message = new SocketMessage(arena, data, descriptors.size());
    MemorySegment control = message.control;
    control.set(JAVA_LONG, CMSG_LEN, control.byteSize());
    control.set(JAVA_INT, CMSG_LEVEL, SOL_SOCKET);
    control.set(JAVA_INT, CMSG_TYPE, SCM_RIGHTS);
    for (int index = 0; index < descriptors.size(); index++) {
      control.set(JAVA_INT, CMSG_DATA + (long) index * Integer.BYTES, descriptors.get(index));
    }
    return message;
  }

  static SocketMessage toReceive(Arena arena, MemorySegment space, int maxDescriptors) {
    return new SocketMessage(arena, space, maxDescriptors);
  }

  long address() {
    return header.address();
  }

  void takeDescriptors(List<Integer> descriptors) {
    if (control.get(JAVA_INT, CMSG_TYPE) == SCM_RIGHTS) {
      long end = control.get(JAVA_LONG, CMSG_LEN);
      for (long offset = CMSG_DATA; offset < end; offset += Integer.BYTES) {
        descriptors.add(control.get(JAVA_INT, offset));
      }
    }
    if ((header.get(JAVA_INT, MSG_FLAGS) & MSG_CTRUNC) != 0) {
      throw new TransportException(
          "passed descriptors were lost: " + Descriptors.describeLimit(),
          TransportException.Blame.THIS_PROCESS);
    }
    descriptors.forEach(Descriptors::requireSpare);
  }
}
