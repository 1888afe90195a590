package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** How one rank learns its place in a job and meets the others. */
public interface Bootstrap extends AutoCloseable {
  int MAX_RANKS = 1 << 20;
  int MAX_CARD_BYTES = 64 * 1024;

  String THIS_JVM = HexFormat.of().formatHex(JobSecret.randomBytes(12));

  int rank();

  int size();

  /** Whether all of the job's ranks are known to live in this JVM. */
  default boolean isInOneJvm() {
    return false;
  }

  /** Equal for ranks that can reach each other's objects. */
  default String jvm() {
    return THIS_JVM;
  }

  JobSecret secret();

  /**
   * Gives this rank's card to all ranks and returns all cards, by rank, which nobody may write. It
   * may be called again, by one thread at a time, and as often by every rank.
   *
   * @throws TransportException if the job cannot start; if the time runs out, naming the ranks that
   *     never came; or if the thread is interrupted, which it then still is
   */
  List<byte[]> allgather(byte[] card, Duration timeout);

  /** Says that this rank is up, and will gather no more. */
  default void onJobStarted() {}

  /** May be called from any thread, and ends a waiting {@link #allgather}. */
  @Override
  void close();
}
