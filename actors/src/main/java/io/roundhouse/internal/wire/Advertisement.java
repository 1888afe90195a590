package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * A posted receive's grant for the first chunk of the next message on a topic.
 *
 * <pre>0 kind | 1 collective | 4 slot | 8 unseen | 16 context | 24 tag | 32 length</pre>
 *
 * @param unseen the number of the first frame that the receiver had not yet seen
 */
public record Advertisement(Topic topic, long unseen, int length, int slot)
    implements OutgoingFrame {
  private static final String NAME = "an advertisement";
  private static final long COLLECTIVE = 1;
  private static final long SLOT = 4;
  private static final long UNSEEN = 8;
  private static final long CONTEXT = 16;
  private static final long TAG = 24;
  private static final int LENGTH = 32;

  public static Advertisement read(MemorySegment ring, long frame) {
    Frames.requireWhole(NAME, ring, frame, LENGTH + Integer.BYTES);
    int length = ring.get(JAVA_INT_UNALIGNED, frame + LENGTH);
    int slot = ring.get(JAVA_INT_UNALIGNED, frame + SLOT);
    if (length < 0 || slot < 0) {
      throw Frames.malformed(NAME, "has a negative size or slot");
    }
    return new Advertisement(
        new Topic(
            ring.get(JAVA_LONG_UNALIGNED, frame + CONTEXT),
            ring.get(JAVA_LONG_UNALIGNED, frame + TAG),
            ring.get(JAVA_BYTE, frame + COLLECTIVE) != 0),
        ring.get(JAVA_LONG_UNALIGNED, frame + UNSEEN),
        length,
        slot);
  }

  public Grant grantFor(Envelope message) {
    return new Grant(
        message.sequence(), 0, (int) Math.min(length, message.bytes()), slot, 0, /* early= */ true);
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }

  @Override
  public int frameBytes() {
    return LENGTH + Integer.BYTES;
  }

  @Override
  public void writeTo(MemorySegment ring, long frame) {
    ring.set(JAVA_BYTE, frame, Frames.ADVERTISEMENT);
    ring.set(JAVA_BYTE, frame + COLLECTIVE, (byte) (topic.collective() ? 1 : 0));
    ring.set(JAVA_INT_UNALIGNED, frame + SLOT, slot);
    ring.set(JAVA_LONG_UNALIGNED, frame + UNSEEN, unseen);
    ring.set(JAVA_LONG_UNALIGNED, frame + CONTEXT, topic.context());
    ring.set(JAVA_LONG_UNALIGNED, frame + TAG, topic.tag());
    ring.set(JAVA_INT_UNALIGNED, frame + LENGTH, length);
  }
}
