package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import java.time.Duration;
import java.util.List;

/** A rank whose whole job is in this JVM. */
public record InProcessBootstrap(int rank, JobSecret secret, Gathering gathering)
    implements Bootstrap {
  @Override
  public int size() {
    return gathering.size();
  }

  @Override
  public boolean isInOneJvm() {
    return true;
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    return gathering.join(rank, card, Deadline.after(timeout));
  }

  /** Fails the ranks that wait, and those still to come. A job that has started goes on. */
  public void onExited() {
    gathering.onExited(rank);
  }

  @Override
  public void close() {
    gathering.fail(Gathering.abandonedBy(rank, /* closed= */ true));
  }
}
