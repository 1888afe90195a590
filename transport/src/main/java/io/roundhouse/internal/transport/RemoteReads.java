package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;

/** How a link gets at memory that its peer has registered. */
public sealed interface RemoteReads {
  /** The processor reads it where it lies. */
  non-sealed interface Mapped extends RemoteReads {
    /** The view is valid until the next call. */
    MemorySegment view(long address, int length);

    /** False once the peer has closed the link: it may have reused what was just read. */
    boolean isIntact();
  }

  /**
   * The device fetches it. Reads end in the order of their posts, each with one {@link
   * PortListener#onRead}. False means no room, until {@link PortListener#onRoom}.
   */
  non-sealed interface Posted extends RemoteReads {
    /** Reads to the start of one of this port's receive slots. */
    boolean readIntoSlot(long address, int key, int length, Slot target);

    /** Reads into memory that this port's device has registered. */
    boolean readInto(long address, int key, int length, Registration target, long targetOffset);
  }
}
