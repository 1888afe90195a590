package io.roundhouse.internal.job;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Allocates users' buffers so that every device in use can move them without a copy. */
public final class Allocator implements RegisteredMemory.Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Allocator.class);
  private static final long PAGE_BYTES = 4096;

  /** The devices in use, with their first rails. */
  private final Map<Device, Integer> used = new LinkedHashMap<>();

  private final boolean forEachUse;
  private final Set<RegisteredMemory> live = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean warned = new AtomicBoolean();
  private boolean closed;

  Allocator(List<Device> devices, List<Integer> usedRails, boolean forEachUse) {
    this.forEachUse = forEachUse;
    int rail = 0;
    for (Device device : devices) {
      int first = rail;
      int end = first + device.ports().size();
      rail = end;
      if (usedRails.stream().anyMatch(index -> first <= index && index < end)) {
        used.put(device, first);
      }
    }
  }

  /** Zeroed, and at least one byte long. */
  public synchronized RegisteredMemory allocate(long bytes) {
    if (closed) {
      throw new IllegalStateException("This Roundhouse is closed");
    }
    RegisteredMemory memory = new RegisteredMemory(obtain(Math.max(1, bytes)), this, forEachUse);
    live.add(memory);
    return memory;
  }

  @Override
  public Map<Integer, Registration> register(MemorySegment memory) {
    Map<Integer, Registration> byRail = new HashMap<>();
    used.forEach(
        (device, firstRail) -> {
          Registration registration = tryRegister(device, memory);
          for (int port = 0; registration != null && port < device.ports().size(); port++) {
            byRail.put(firstRail + port, registration);
          }
        });
    return byRail;
  }

  @Override
  public void onFreed(RegisteredMemory memory) {
    live.remove(memory);
  }

  /** Call it before the devices close. */
  synchronized void close() {
    closed = true;
    live.forEach(RegisteredMemory::leaveDevices);
  }

  private Allocation obtain(long bytes) {
    for (Device device : used.keySet()) {
      Allocation allocation = device.allocate(bytes);
      if (allocation != null) {
        return allocation;
      }
    }
    Arena arena = Arena.ofShared();
    return new Allocation(arena.allocate(bytes, PAGE_BYTES), arena::close);
  }

  private @Nullable Registration tryRegister(Device device, MemorySegment memory) {
    try {
      return device.register(memory);
    } catch (TransportException e) {
      if (!warned.getAndSet(true)) {
        LOG.warn("A buffer from allocate() will be copied like an array: {}", e.getMessage());
      }
      return null;
    }
  }
}
