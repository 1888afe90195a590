package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/**
 * A posted receive's grant for the first chunk of the next message on a topic.
 *
 * <pre>0 kind | 1 collective | 4 slot | 8 unseen | 16 context | 24 tag | 32 length</pre>
 *
 * @param unseen the number of the first frame that the receiver had not yet seen
 */
public record Advertisement(Topic topic, long unseen, int length, int slot)
    implements OutgoingFrame.OfLink {
  private static final String NAME = "an advertisement";
  private static final int COLLECTIVE = 1;
  private static final int SLOT = 4;
  private static final int UNSEEN = 8;
  private static final int CONTEXT = 16;
  private static final int TAG = 24;
  private static final int LENGTH = 32;

  public static Advertisement read(FrameMemory ring, int frame, int frameBytes) {
    Frames.requireWhole(NAME, frameBytes, LENGTH + Integer.BYTES);
    int length = ring.getInt(frame + LENGTH);
    int slot = ring.getInt(frame + SLOT);
    if (length < 0 || slot < 0) {
      throw Frames.malformed(NAME, "has a negative size or slot");
    }
    Topic topic =
        new Topic(
            ring.getLong(frame + CONTEXT),
            ring.getLong(frame + TAG),
            ring.getByte(frame + COLLECTIVE) != 0);
    return new Advertisement(topic, ring.getLong(frame + UNSEEN), length, slot);
  }

  public Grant grantFor(Envelope message) {
    int bytes = (int) Math.min(length, message.bytes());
    return new Grant(message.sequence(), 0, bytes, slot, /* advertised= */ true, false);
  }

  @Override
  public int frameBytes() {
    return LENGTH + Integer.BYTES;
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.putByte(frame, Frames.ADVERTISEMENT);
    ring.putByte(frame + COLLECTIVE, (byte) (topic.collective() ? 1 : 0));
    ring.putInt(frame + SLOT, slot);
    ring.putLong(frame + UNSEEN, unseen);
    ring.putLong(frame + CONTEXT, topic.context());
    ring.putLong(frame + TAG, topic.tag());
    ring.putInt(frame + LENGTH, length);
  }
}
