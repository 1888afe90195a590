package io.roundhouse.internal.memory;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Registration;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Native memory that devices may touch. It is freed when its owner and every transfer that holds it
 * have let go, so never under an adapter. Any thread may call it.
 */
public final class RegisteredMemory {
  /** Registers memory with a rank's devices. */
  public interface Registrar {
    /** By rail, for those that can use it. A device's rails share one. */
    Map<Integer, Registration> register(MemorySegment memory);

    /** Afterwards no device touches the memory. */
    void deregister(Map<Integer, Registration> byRail);

    void onFreed(RegisteredMemory memory);
  }

  private final Allocation allocation;
  private final Registrar registrar;
  private final boolean forEachUse;
  private Map<Integer, Registration> byRail;
  private int transfers;
  private boolean closed;
  private boolean devicesClosed;

  private final Object freeing = new Object();
  private boolean freed;

  /**
   * With {@code forEachUse}, it is registered only during transfers, as a cache's miss would be.
   */
  public RegisteredMemory(Allocation allocation, Registrar registrar, boolean forEachUse) {
    this.allocation = allocation;
    this.registrar = registrar;
    this.forEachUse = forEachUse;
    byRail = forEachUse ? Map.of() : registrar.register(allocation.memory());
  }

  /** Whether no device will ever touch it, so that closing it ends all access at once. */
  public synchronized boolean isPlain() {
    return allocation.isChecked() && byRail.isEmpty() && !forEachUse;
  }

  /** It may lack a liveness check. */
  public MemorySegment segment() {
    return allocation.memory();
  }

  /** Where a span that is part of it starts. */
  public long offsetOf(Span part) {
    return ((Contiguous) part).address() - segment().address();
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
    return byRail.get(rail);
  }

  /** It never waits, since an event loop calls it. */
  public void release() {
    synchronized (this) {
      if (devicesClosed || --transfers > 0) {
        return;
      }
      if (forEachUse) {
        registrar.deregister(takeRegistrations());
      }
      if (!closed) {
        return;
      }
    }
    Thread.ofVirtual().name("roundhouse-free").start(this::free);
  }

  /** The owner's letting go, once. */
  public void close() {
    synchronized (this) {
      closed = true;
      if (transfers > 0) {
        return;
      }
    }
    free();
  }

  /** Call it when no link is in use any more. Unless it is closed, the memory stays its owner's. */
  public void leaveDevices() {
    boolean unowned;
    synchronized (this) {
      devicesClosed = true;
      transfers = 0;
      unowned = closed;
    }
    if (unowned) {
      free();
    } else {
      registrar.deregister(takeRegistrations());
    }
  }

  /** It waits for the devices, so it must not hold the lock that transfers take. */
  private void free() {
    synchronized (freeing) {
      if (!freed) {
        freed = true;
        registrar.deregister(takeRegistrations());
        allocation.free().run();
        registrar.onFreed(this);
      }
    }
  }

  private synchronized Map<Integer, Registration> takeRegistrations() {
    Map<Integer, Registration> taken = byRail;
    byRail = Map.of();
    return taken;
  }
}
