package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import java.time.Duration;
import java.util.List;

/** Rank 0 of a job whose launcher offers no way to meet. It runs the server itself. */
record RendezvousHost(int size, JobSecret secret, RendezvousServer server) implements Bootstrap {
  @Override
  public int rank() {
    return 0;
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    return server.joinAsRankZero(card, Deadline.after(timeout));
  }

  @Override
  public void close() {
    server.close();
  }
}
