package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Panel;
import io.roundhouse.internal.transport.Panels;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Panels of ranks that share a JVM. The garbage collector frees one with its last view. */
final class InProcessPanels implements Panels {
  private static final int ALIGNMENT = 4096;
  private static final Map<Long, MemorySegment> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong ADDRESSES = new AtomicLong();

  private final ShmLinks links;
  private final Set<Long> own = new HashSet<>();

  InProcessPanels(ShmLinks links) {
    this.links = links;
  }

  @Override
  public Panel open(int bytes) {
    MemorySegment memory = Arena.ofAuto().allocate(bytes, ALIGNMENT);
    long address = ADDRESSES.incrementAndGet();
    own.add(address);
    OPEN.put(address, memory);
    return new Panel(
        memory,
        address,
        () -> {
          OPEN.remove(address);
          own.remove(address);
        });
  }

  @Override
  public Panel view(int peer, long address, int bytes) {
    MemorySegment memory = OPEN.get(address);
    if (memory == null) {
      throw new TransportException("rank " + peer + " has closed its panel");
    }
    return new Panel(memory, address, () -> {});
  }

  @Override
  public void wake(int peer) {
    links.wake(peer);
  }

  void close() {
    own.forEach(OPEN::remove);
    own.clear();
  }
}
