package io.roundhouse.internal.transport.verbs;

import static io.roundhouse.internal.transport.verbs.MemoryLockLimit.CURE;
import static io.roundhouse.internal.transport.verbs.MemoryLockLimit.kibibytes;

import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.TransportException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The account of what all jobs in a process have pinned, and have set aside for links to come. An
 * entry lasts until its owner closes. Thread-safe.
 */
final class LockedMemory {
  static final LockedMemory PROCESS = new LockedMemory(Logging.of(LockedMemory.class)::warn);

  private final Consumer<String> warnings;
  private final List<PortEntry> ports = new ArrayList<>();
  private long bufferBytes;
  private boolean warned;

  LockedMemory(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  /** Sizes a port's pools. Links that may never be made are no reason to refuse it. */
  synchronized PortEntry admitPort(String name, MemoryBudget budget, NativeObjects owner) {
    long least = budget.portBytes(budget.fewestSlots());
    long pinned = pinned();
    if (least > Math.min(budget.share(), budget.limit() - pinned)) {
      throw new TransportException(
          ("cannot open %s: the limit on locked memory is %d KiB, of which %d KiB are in use, and"
                  + " this job's %d port(s) in this process need at least %d KiB each, and %d KiB"
                  + " for each link (%s)")
              .formatted(
                  name,
                  kibibytes(budget.limit()),
                  kibibytes(pinned),
                  budget.options().portsInProcess(),
                  kibibytes(least),
                  kibibytes(budget.linkBytes()),
                  CURE));
    }
    PortEntry entry = new PortEntry(budget, budget.slots(free(budget)));
    if (entry.slots < budget.options().slots() && !warned) {
      warned = true;
      warnings.accept(
          ("The limit on locked memory is %d KiB, so %s has %d staging slots each way instead of"
                  + " %d, and large messages may be slower. Full pools need a limit of %d KiB (%s)")
              .formatted(
                  kibibytes(budget.limit()),
                  name,
                  entry.slots,
                  budget.options().slots(),
                  kibibytes(budget.limitForFullPools() + heldByOthers(budget)),
                  CURE));
    }
    ports.add(entry);
    owner.onClose(() -> remove(entry));
    return entry;
  }

  synchronized void admitBuffer(
      String device, long bytes, MemoryBudget budget, NativeObjects owner) {
    long free = free(budget);
    if (bytes > free) {
      throw new TransportException(
          ("cannot register a buffer with %s: it needs %d KiB, but the limit on locked memory is"
                  + " %d KiB, and pools, links and other buffers leave %d KiB (%s)")
              .formatted(
                  device, kibibytes(bytes), kibibytes(budget.limit()), kibibytes(free), CURE));
    }
    addBufferBytes(bytes);
    owner.onClose(() -> addBufferBytes(-bytes));
  }

  private long free(MemoryBudget budget) {
    return Math.max(0, budget.limit() - held());
  }

  /** What is held, if it is so much that it and not the job's own share decides the pools. */
  private long heldByOthers(MemoryBudget budget) {
    return free(budget) < budget.share() ? held() : 0;
  }

  private long held() {
    long bytes = bufferBytes;
    for (PortEntry port : ports) {
      bytes += Math.max(port.pinned(), port.ownBytes() + port.budget.allLinksBytes());
    }
    return bytes;
  }

  private long pinned() {
    return bufferBytes + ports.stream().mapToLong(PortEntry::pinned).sum();
  }

  private synchronized void addBufferBytes(long bytes) {
    bufferBytes += bytes;
  }

  private synchronized void remove(PortEntry entry) {
    ports.remove(entry);
  }

  final class PortEntry {
    private final MemoryBudget budget;
    private final int slots;
    private int links;

    private PortEntry(MemoryBudget budget, int slots) {
      this.budget = budget;
      this.slots = slots;
    }

    int slots() {
      return slots;
    }

    /** Never refuses: the queues' sizes are guesses, so the kernel has the last word. */
    void addLink(NativeObjects owner) {
      countLinks(1);
      owner.onClose(() -> countLinks(-1));
    }

    private void countLinks(int change) {
      synchronized (LockedMemory.this) {
        links += change;
      }
    }

    private long ownBytes() {
      return budget.portBytes(slots);
    }

    private long pinned() {
      return ownBytes() + links * budget.linkBytes();
    }
  }
}
