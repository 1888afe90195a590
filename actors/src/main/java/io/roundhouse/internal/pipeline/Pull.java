package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.observe.ChunkEvent;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Registration;
import org.jspecify.annotations.Nullable;

/**
 * One chunk of a matched message, and the link on which its receiver asks for it.
 *
 * @param advertised whether the sender started it for an advertisement
 * @param repeated whether it was asked for before, on a link that has closed
 * @param read null if the sender stages the chunk
 */
public record Pull(
    Link link,
    int rail,
    long message,
    Receive<?> receive,
    long offset,
    int length,
    boolean advertised,
    boolean repeated,
    @Nullable Read read,
    @Nullable ChunkEvent event) {
  /**
   * Where the chunk of a zero-copy message lies at its sender.
   *
   * @param target null unless the device can read straight into the receive's buffer
   */
  public record Read(long address, int key, @Nullable Registration target, long targetOffset) {}

  /** For an advertised chunk whose slot went with its link before the receive could take it. */
  public Pull unadvertised() {
    return new Pull(link, rail, message, receive, offset, length, false, repeated, read, event);
  }
}
