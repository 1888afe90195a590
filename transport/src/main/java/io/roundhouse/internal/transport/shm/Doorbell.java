package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.os.EventFd;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * A port's eventfd, and the shared flag that says whether ringing it is worth a system call.
 *
 * <p>The owner sets the flag and then polls; a peer publishes and then reads the flag. With a full
 * fence in the middle of both, at least one sees what the other wrote.
 */
final class Doorbell {
  private static final long AWAKE = 0;
  private static final long ARMED = 1;

  private final FrameMemory flag;
  private final EventFd event;

  Doorbell(MemorySegment flag, EventFd event) {
    this.flag = new FrameMemory(flag);
    this.event = event;
  }

  int descriptor() {
    return event.descriptor();
  }

  void arm() {
    flag.setRelease(0, ARMED);
    VarHandle.fullFence();
  }

  void disarm() {
    flag.setRelease(0, AWAKE);
    // Even if the flag was still set: a ring meant for an earlier sleep may have landed late.
    event.clear();
  }

  /** Called by a peer after it has published. Only the first to find the owner armed rings. */
  void ringIfArmed() {
    VarHandle.fullFence();
    if (flag.getAcquire(0) == ARMED && flag.compareAndSet(0, ARMED, AWAKE)) {
      event.signal();
    }
  }

  void close() {
    event.close();
  }
}
