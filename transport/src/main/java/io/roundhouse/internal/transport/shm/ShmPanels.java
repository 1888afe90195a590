package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Panel;
import io.roundhouse.internal.transport.Panels;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Panels that lie in their owners' memory files. */
final class ShmPanels implements Panels {
  private final MemoryFile file;
  private final ShmLinks links;
  private final Set<MemorySegment> mappings = new HashSet<>();

  ShmPanels(MemoryFile file, ShmLinks links) {
    this.file = file;
    this.links = links;
  }

  @Override
  public Panel open(int bytes) {
    long offset = file.reserve(bytes);
    MemorySegment mapping = SharedMemory.map(file.descriptor(), offset, bytes);
    return keep(mapping, offset, () -> file.free(mapping, offset));
  }

  @Override
  public Panel view(int peer, long address, int bytes) {
    PeerMemory theirs = (PeerMemory) Objects.requireNonNull(links.connectedTo(peer).reads());
    MemorySegment mapping = theirs.mapApart(address, bytes);
    return keep(mapping, address, () -> SharedMemory.unmap(mapping));
  }

  @Override
  public void wake(int peer) {
    links.wake(peer);
  }

  /** It discards nothing, since peers may have yet to read. */
  void close() {
    mappings.forEach(SharedMemory::unmap);
    mappings.clear();
  }

  private Panel keep(MemorySegment mapping, long address, Runnable release) {
    mappings.add(mapping);
    return new Panel(
        mapping,
        address,
        () -> {
          if (mappings.remove(mapping)) {
            release.run();
          }
        });
  }
}
