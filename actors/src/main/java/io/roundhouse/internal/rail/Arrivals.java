package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import java.util.Arrays;

/**
 * The frames that one poll of a port has found, where they lie. The progress actor fills it, and
 * the messaging actor reads it. If the two share a loop, they use the same one again and again.
 */
public final class Arrivals {
  public static final long NO_RELEASE = -1;

  private static final int USUAL_FRAMES = 32;

  /** The ring in which a link's frames arrive. */
  public static final class Inbox {
    public final Link link;
    public final int peer;
    public final FrameMemory ring;

    /** The last position that was to be released. */
    long released;

    Inbox(Link link) {
      this.link = link;
      peer = link.peer();
      ring = new FrameMemory(link.inbox());
    }
  }

  /** A frame stays in its ring until its reader has it released. */
  public static final class Frame {
    public Inbox inbox;
    public int offset;

    /** 0 for a frame that another actor has taken. */
    public int length;

    /** The position to release once it is read, or {@link #NO_RELEASE}. */
    public long release;

    private Frame(Inbox inbox) {
      this.inbox = inbox;
    }
  }

  public final int rail;
  public Frame[] frames = {};
  public int count;

  /** How many have been read. */
  public int read;

  /** Whether its reader may leave frames unread. It then gets them again, in place of a poll. */
  public boolean mayWait;

  Arrivals(int rail, boolean mayWait) {
    this.rail = rail;
    this.mayWait = mayWait;
  }

  @SuppressWarnings("ReferenceEquality")
  void add(Inbox inbox, int offset, int length, long release) {
    if (count == frames.length) {
      frames = Arrays.copyOf(frames, 2 * count + USUAL_FRAMES);
      for (int i = count; i < frames.length; i++) {
        frames[i] = new Frame(inbox);
      }
    }
    Frame frame = frames[count++];
    if (frame.inbox != inbox) {
      frame.inbox = inbox;
    }
    frame.offset = offset;
    frame.length = length;
    frame.release = release;
  }
}
