package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * What the ports of an open device share.
 *
 * @param protection the {@code ibv_pd}
 * @param arena where registered memory comes from
 */
record Domain(Context context, long protection, DataPath dataPath, Arena arena) {
  /** The device pins whole pages, and hides them from forked children. */
  static final int PAGE_BYTES = 4096;

  /** Memory that the device may use until {@code owner} closes. */
  record Region(MemorySegment memory, int localKey, int remoteKey) {
    Region slice(long offset, long bytes) {
      return new Region(memory.asSlice(offset, bytes), localKey, remoteKey);
    }
  }

  /** For memory that is still read after its owner has closed, and must not pile up. */
  Domain withCollectedMemory() {
    return new Domain(context, protection, dataPath, Arena.ofAuto());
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
    long region = Verbs.IBV_REG_MR.create(protection, memory.address(), memory.byteSize(), access);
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
