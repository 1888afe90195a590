package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * What the ports of an open device share.
 *
 * @param protection the {@code ibv_pd}
 * @param arena where registered memory comes from
 * @param relaxedOrdering lets the bus reorder writes. That is safe since only completions announce
 *     data
 */
record Domain(
    Context context, long protection, DataPath dataPath, Arena arena, boolean relaxedOrdering) {
  /** The device pins whole pages, and hides them from forked children. */
  static final int PAGE_BYTES = SharedMemory.pageBytes();

  /** Memory that the device may use until {@code owner} closes. */
  record Region(MemorySegment memory, int localKey, int remoteKey) {}

  /** For memory that is still read after its owner has closed, and must not pile up. */
  Domain withCollectedMemory() {
    return new Domain(context, protection, dataPath, Arena.ofAuto(), relaxedOrdering);
  }

  Region registerSource(long bytes, NativeObjects owner) {
    return register(allocate(bytes), Constants.IBV_ACCESS_LOCAL_WRITE, owner);
  }

  Region registerTarget(long bytes, NativeObjects owner) {
    int access = Constants.IBV_ACCESS_LOCAL_WRITE | Constants.IBV_ACCESS_REMOTE_WRITE;
    return register(allocate(bytes), access, owner);
  }

  private MemorySegment allocate(long bytes) {
    return arena.allocate(MemoryBudget.pinnedBytes(0, bytes), PAGE_BYTES).asSlice(0, bytes);
  }

  Region register(MemorySegment memory, int access, NativeObjects owner) {
    // A kernel or an adapter that lacks relaxed ordering ignores that flag.
    long region =
        Verbs.IBV_REG_MR_IOVA2.create(
            protection,
            memory.address(),
            memory.byteSize(),
            memory.address(),
            access | (relaxedOrdering ? Constants.IBV_ACCESS_RELAXED_ORDERING : 0));
    owner.onClose(
        () -> {
          try {
            Verbs.IBV_DEREG_MR.run(region);
          } finally {
            Reference.reachabilityFence(memory);
          }
        });
    return new Region(
        memory, (int) Structs.MR_LKEY.getAt(region), (int) Structs.MR_RKEY.getAt(region));
  }
}
