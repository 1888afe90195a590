package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import java.util.Objects;

/** A link's RDMA reads. */
record VerbsReads(VerbsPort port, Poster sender) implements RemoteReads.Posted {
  @Override
  public boolean readIntoSlot(long address, int key, int length, Slot target) {
    return read(address, key, length, target.memory().address(), port.receiveKey());
  }

  @Override
  public boolean readInto(
      long address, int key, int length, Registration target, long targetOffset) {
    if (!(target instanceof RegisteredRegions.Buffer buffer) || !buffer.belongsTo(port.domain())) {
      throw new IllegalArgumentException(
          "the target of a read is not registered with " + port.address().name());
    }
    Objects.checkFromIndexSize(targetOffset, length, buffer.bytes());
    return read(address, key, length, buffer.address() + targetOffset, buffer.localKey());
  }

  private boolean read(long address, int key, int length, long target, int targetKey) {
    int longest = port.options().slotBytes();
    if (length < 1 || length > longest) {
      throw new IllegalArgumentException("a read has 1 to " + longest + " bytes, not " + length);
    }
    if (!sender.askForRoom(length)) {
      return false;
    }
    sender.read(target, targetKey, address, key, length);
    return true;
  }
}
