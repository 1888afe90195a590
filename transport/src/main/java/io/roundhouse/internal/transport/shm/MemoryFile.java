package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.agrona.BitUtil;

/**
 * The file that holds all of a port's shared memory: what it receives, and users' buffers that its
 * peers may read. It is thread-safe, since users allocate on their own threads.
 */
final class MemoryFile {
  private final int descriptor;

  /** The lengths of the freed stretches, by offset. No two touch. */
  private final TreeMap<Long, Long> holes = new TreeMap<>();

  private final Map<Long, Long> offsetByAddress = new HashMap<>();
  private long fileBytes;

  MemoryFile(String label) {
    descriptor = SharedMemory.create(label);
  }

  int descriptor() {
    return descriptor;
  }

  /** Returns the offset of so many zeroed bytes. */
  synchronized long reserve(long bytes) {
    long length = aligned(bytes);
    Optional<Map.Entry<Long, Long>> hole =
        holes.entrySet().stream().filter(free -> free.getValue() >= length).findFirst();
    if (hole.isPresent()) {
      long offset = hole.get().getKey();
      long spare = hole.get().getValue() - length;
      holes.remove(offset);
      if (spare > 0) {
        holes.put(offset + length, spare);
      }
      return offset;
    }
    SharedMemory.resize(descriptor, fileBytes + length);
    fileBytes += length;
    return fileBytes - length;
  }

  synchronized Allocation allocate(long bytes) {
    // The file is sparse, so the kernel would object only later, by killing the process.
    if (bytes > SharedMemory.physicalBytes()) {
      throw new TransportException(
          "this host has only " + SharedMemory.physicalBytes() + " bytes of memory");
    }
    long offset = reserve(bytes);
    MemorySegment mapping = SharedMemory.map(descriptor, offset, aligned(bytes));
    offsetByAddress.put(mapping.address(), offset);
    return new Allocation(mapping.asSlice(0, bytes), () -> free(mapping, offset), false);
  }

  /** Where an allocation lies in the file; empty for other memory. */
  synchronized OptionalLong offsetOf(MemorySegment memory) {
    Long offset = offsetByAddress.get(memory.address());
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  /** Allocations stay mapped, and can still be freed. */
  void close() {
    Descriptors.close(descriptor);
  }

  synchronized void free(MemorySegment mapping, long offset) {
    offsetByAddress.remove(mapping.address());
    SharedMemory.discard(mapping);
    SharedMemory.unmap(mapping);
    long end = offset + aligned(mapping.byteSize());
    Long after = holes.remove(end);
    Map.Entry<Long, Long> before = holes.lowerEntry(offset);
    long start =
        before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
    holes.put(start, end - start + (after == null ? 0 : after));
  }

  private static long aligned(long bytes) {
    return BitUtil.align(bytes, SharedMemory.MAP_ALIGNMENT);
  }
}
