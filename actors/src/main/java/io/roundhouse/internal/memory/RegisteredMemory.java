package io.roundhouse.internal.memory;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Registration;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Native memory that devices may touch. It is freed when its owner and every transfer that holds it
 * have let go, so never under an adapter. Any thread may call it.
 */
public final class RegisteredMemory {
  /** Registers memory with a rank's devices. */
  public interface Registrar {
    /** By rail, with null where a rail cannot use it. A device's rails share one. */
    List<@Nullable Registration> register(MemorySegment memory);

    void onFreed(RegisteredMemory memory);
  }

  private final Allocation allocation;
  private final Registrar registrar;
  private final boolean forEachUse;
  private List<@Nullable Registration> byRail;
  private int transfers;
  private boolean closed;
  private boolean devicesClosed;

  /**
   * With {@code forEachUse}, it is registered only during transfers, as a cache's miss would be.
   */
  public RegisteredMemory(Allocation allocation, Registrar registrar, boolean forEachUse) {
    this.allocation = allocation;
    this.registrar = registrar;
    this.forEachUse = forEachUse;
    byRail = forEachUse ? List.of() : registrar.register(allocation.memory());
  }

  /** It has no liveness check. */
  public MemorySegment segment() {
    return allocation.memory();
  }

  /** Holds it for a transfer, unless it is closed. */
  public synchronized boolean retain() {
    if (closed || devicesClosed) {
      return false;
    }
    if (transfers++ == 0 && forEachUse) {
      byRail = registrar.register(allocation.memory());
    }
    return true;
  }

  /** For a transfer that holds it. */
  public synchronized @Nullable Registration on(int rail) {
    return rail < byRail.size() ? byRail.get(rail) : null;
  }

  public synchronized void release() {
    if (!devicesClosed) {
      transfers--;
      letGoIfUnused();
    }
  }

  /** The owner's letting go, once. */
  public synchronized void close() {
    closed = true;
    letGoIfUnused();
  }

  /** Call it when no link is in use any more. The memory stays its owner's. */
  public synchronized void leaveDevices() {
    boolean held = transfers > 0;
    devicesClosed = true;
    transfers = 0;
    deregister();
    if (held) {
      letGoIfUnused();
    }
  }

  private void letGoIfUnused() {
    if (transfers == 0 && (closed || forEachUse)) {
      deregister();
    }
    if (transfers == 0 && closed) {
      registrar.onFreed(this);
      allocation.free().run();
    }
  }

  private void deregister() {
    Registration previous = null;
    for (Registration registration : byRail) {
      if (registration != null && !registration.equals(previous)) {
        registration.close();
      }
      previous = registration;
    }
    byRail = List.of();
  }
}
