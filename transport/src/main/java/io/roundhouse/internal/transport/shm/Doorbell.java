package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The way to wake a port's loop, and the shared flag that says whether that is worth its cost.
 *
 * <p>The owner sets the flag and then polls; a peer publishes and then reads the flag. With a full
 * fence in the middle of both, at least one sees what the other wrote.
 */
final class Doorbell {
  private static final long AWAKE = 0;
  private static final long ARMED = 1;

  private final FrameMemory flag;
  private final Runnable ring;

  Doorbell(MemorySegment flag, Runnable ring) {
    this.flag = new FrameMemory(flag);
    this.ring = ring;
  }

  void arm() {
    flag.setRelease(0, ARMED);
    VarHandle.fullFence();
  }

  void disarm() {
    flag.setRelease(0, AWAKE);
  }

  /** Called by a peer after it has published. Only the first to find the owner armed rings. */
  void ringIfArmed() {
    VarHandle.fullFence();
    ringIfSeenArmed();
  }

  /** Without the fence it may miss an owner that is just arming, so the call above must follow. */
  void ringIfSeenArmed() {
    if (flag.getAcquire(0) == ARMED && flag.compareAndSet(0, ARMED, AWAKE)) {
      ring.run();
    }
  }
}
