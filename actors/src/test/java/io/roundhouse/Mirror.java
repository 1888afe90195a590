package io.roundhouse;

import io.roundhouse.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.List;

/** What a suite hands to the library for an array: itself, or for zero copy an allocated copy. */
record Mirror(Buffer original, Buffer buffer) {
  private static final ScopedValue<List<RegisteredBuffer>> ALLOCATED = ScopedValue.newInstance();

  /** Up to the suites' lowest eager limit, nothing is lent. */
  private static final int LARGEST_UNMIRRORED_BYTES = 256;

  static LocalCluster.Program inAllocatedMemory(LocalCluster.Program program) {
    return world -> {
      List<RegisteredBuffer> allocated = new ArrayList<>();
      ScopedValue.where(ALLOCATED, allocated)
          .call(
              () -> {
                program.run(world);
                return null;
              });
      allocated.forEach(RegisteredBuffer::close);
    };
  }

  static Mirror of(Communicator world, Buffer original) {
    if (!ALLOCATED.isBound() || original.segment().byteSize() <= LARGEST_UNMIRRORED_BYTES) {
      return new Mirror(original, original);
    }
    RegisteredBuffer copy = allocateCopy(world, original);
    ALLOCATED.get().add(copy);
    return new Mirror(original, copy);
  }

  /** For data that is only sent. */
  static Buffer source(Communicator world, int[] data) {
    return of(world, Buffer.of(data)).buffer;
  }

  static RegisteredBuffer allocateCopy(Communicator world, Buffer original) {
    RegisteredBuffer copy =
        RegisteredBuffer.allocate(world.members.job.allocator(), original.type(), original.count());
    copy.segment().copyFrom(original.segment());
    return copy;
  }

  /** Copies the result back, and frees the copy. */
  void finish() {
    if (buffer instanceof RegisteredBuffer copy) {
      original.segment().copyFrom(copy.segment());
      copy.close();
    }
  }
}
