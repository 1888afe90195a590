package io.roundhouse.internal.operation;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import org.jspecify.annotations.Nullable;

/** A message that waits for its receive, as a copy of its frame. */
public final class Stored extends Entry {
  /** Its sender's rank in the job. */
  public final int peer;

  public final FrameMemory frame;

  /** The pending send, if this rank has sent itself a large message. */
  public final @Nullable Send ownSend;

  public Stored(int peer, int source, long tag, FrameMemory frame, @Nullable Send ownSend) {
    member = source;
    this.tag = tag;
    this.peer = peer;
    this.frame = frame;
    this.ownSend = ownSend;
  }

  public Envelope envelope() {
    return Envelope.read(frame, 0, frame.size());
  }
}
