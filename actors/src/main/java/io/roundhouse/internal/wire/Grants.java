package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;
import java.util.Arrays;
import java.util.List;

/**
 * The grants that a rail could make at once on one link.
 *
 * <pre>0 kind | 8 for each: 0 message | 8 offset | 16 length | 20 slot | 24 flags</pre>
 */
public record Grants(List<Grant> grants) implements OutgoingFrame.OfLink {
  private static final String NAME = "a grant";
  private static final int FIRST = 8;
  private static final int GRANT_BYTES = 32;
  private static final int OFFSET = 8;
  private static final int LENGTH = 16;
  private static final int SLOT = 20;
  private static final int FLAGS = 24;
  private static final int ADVERTISED = 1;
  private static final int REPEATED = 2;

  public static int mostIn(int maxFrameBytes) {
    return (maxFrameBytes - FIRST) / GRANT_BYTES;
  }

  public static Grants read(FrameMemory ring, int frame, int length) {
    Grant[] grants = new Grant[Math.max(1, Math.ceilDiv(length - FIRST, GRANT_BYTES))];
    Frames.requireWhole(NAME, length, FIRST + (long) grants.length * GRANT_BYTES);
    for (int i = 0, at = frame + FIRST; i < grants.length; i++, at += GRANT_BYTES) {
      int flags = ring.getInt(at + FLAGS);
      grants[i] =
          new Grant(
              ring.getLong(at),
              ring.getLong(at + OFFSET),
              ring.getInt(at + LENGTH),
              ring.getInt(at + SLOT),
              (flags & ADVERTISED) != 0,
              (flags & REPEATED) != 0);
      if ((grants[i].offset() | grants[i].length() | grants[i].slot()) < 0) {
        throw Frames.malformed(NAME, "has a negative size, offset or slot");
      }
    }
    return new Grants(Arrays.asList(grants));
  }

  @Override
  public int frameBytes() {
    return FIRST + grants.size() * GRANT_BYTES;
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.putByte(frame, Frames.GRANTS);
    for (int i = 0, at = frame + FIRST; i < grants.size(); i++, at += GRANT_BYTES) {
      Grant grant = grants.get(i);
      int flags = (grant.advertised() ? ADVERTISED : 0) | (grant.repeated() ? REPEATED : 0);
      ring.putLong(at, grant.message());
      ring.putLong(at + OFFSET, grant.offset());
      ring.putInt(at + LENGTH, grant.length());
      ring.putInt(at + SLOT, grant.slot());
      ring.putInt(at + FLAGS, flags);
    }
  }
}
