package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Registration;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The users' memory that a device has registered. Peers may read it, never write. Thread-safe. */
final class RegisteredRegions {
  private static final int ACCESS =
      Constants.IBV_ACCESS_LOCAL_WRITE | Constants.IBV_ACCESS_REMOTE_READ;

  private final Domain domain;
  private final MemoryBudget budget;
  private final Set<Buffer> open = new HashSet<>();
  private boolean closed;

  RegisteredRegions(Domain domain, MemoryBudget budget) {
    this.domain = domain;
    this.budget = budget;
  }

  synchronized Registration register(MemorySegment memory) {
    if (!memory.isNative()) {
      throw new IllegalArgumentException("only native memory can be registered");
    }
    if (closed) {
      throw new IllegalStateException(domain.context().name() + " is closed");
    }
    long pinned = MemoryBudget.pinnedBytes(memory.address(), memory.byteSize());
    NativeObjects resources = new NativeObjects();
    LockedMemory.PROCESS.admitBuffer(domain.context().name(), pinned, budget, resources);
    try {
      Buffer buffer = new Buffer(domain.register(memory, ACCESS, resources), resources);
      open.add(buffer);
      return buffer;
    } catch (VerbsException e) {
      resources.close();
      String action =
          "cannot register %d bytes with %s".formatted(memory.byteSize(), domain.context().name());
      throw MemoryLockLimit.explain(action, e, budget.options());
    }
  }

  /** One that was left open would keep the protection domain from closing. */
  synchronized void close() {
    closed = true;
    List.copyOf(open).forEach(Buffer::close);
  }

  final class Buffer implements Registration {
    private final Domain.Region region;
    private final NativeObjects resources;

    private Buffer(Domain.Region region, NativeObjects resources) {
      this.region = region;
      this.resources = resources;
    }

    @Override
    public long address() {
      return region.memory().address();
    }

    @Override
    public int key() {
      return region.remoteKey();
    }

    int localKey() {
      return region.localKey();
    }

    long bytes() {
      return region.memory().byteSize();
    }

    boolean belongsTo(Domain other) {
      return domain.protection() == other.protection();
    }

    @Override
    public void close() {
      synchronized (RegisteredRegions.this) {
        open.remove(this);
        resources.close();
      }
    }
  }
}
