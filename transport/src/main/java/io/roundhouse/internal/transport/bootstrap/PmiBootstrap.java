package io.roundhouse.internal.transport.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** A rank that meets the others through its launcher: MPICH's mpiexec, or srun --mpi=pmi2. */
final class PmiBootstrap implements Bootstrap {
  private static final String SECRET_KEY = "rh-secret";
  private static final Duration FINALIZE = Duration.ofSeconds(10);

  private final int rank;
  private final int size;
  private final PmiConnection connection;
  private final PmiStore store;
  private final JobSecret secret;
  private final AtomicBoolean running = new AtomicBoolean();
  private int round;

  /** Waits for all ranks, since the secret comes from rank 0. */
  PmiBootstrap(int rank, int size, InheritedSocket launcher, Duration timeout) {
    this.rank = rank;
    this.size = size;
    Deadline deadline = Deadline.after(timeout);
    connection = new PmiConnection(rank, launcher);
    store = new PmiStore(connection, deadline);
    if (rank == 0) {
      store.put(SECRET_KEY, JobSecret.generate().toLine().getBytes(UTF_8), deadline);
    }
    store.barrier(deadline);
    secret = JobSecret.of(store.get(SECRET_KEY, deadline), "the secret from PMI");
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public JobSecret secret() {
    return secret;
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    Gathering.requireCardFits(card.length);
    Deadline deadline = Deadline.after(timeout);
    String prefix = "rh-" + round++ + "-";
    store.put(prefix + rank, card, deadline);
    store.barrier(deadline);
    return IntStream.range(0, size).mapToObj(peer -> store.get(prefix + peer, deadline)).toList();
  }

  @Override
  public void onJobStarted() {
    running.set(true);
  }

  /**
   * A rank that failed to start does not finalize. Its exit then tells mpiexec to end the others,
   * who would wait for it.
   */
  @Override
  public void close() {
    if (running.getAndSet(false)) {
      sayGoodbye();
    }
    connection.cancel();
  }

  private void sayGoodbye() {
    boolean interrupted = Thread.interrupted();
    try {
      connection.ask("finalize", "finalize_ack", Deadline.after(FINALIZE));
    } catch (TransportException e) {
      LoggerFactory.getLogger(PmiBootstrap.class)
          .warn("rank {} cannot tell its launcher that it has finished: {}", rank, e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
