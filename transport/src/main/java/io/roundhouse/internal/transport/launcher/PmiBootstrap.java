package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Deadline;
import io.roundhouse.internal.transport.meeting.Gathering;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** A rank that meets the others through its launcher: MPICH's mpiexec, or srun --mpi=pmi2. */
record PmiBootstrap(int rank, int size, JobSecret secret, PmiConnection connection, PmiStore store)
    implements Bootstrap {
  private static final String SECRET_KEY = "rh-secret";

  /** Waits for all ranks, since the secret comes from rank 0. */
  static PmiBootstrap join(int rank, int size, InheritedSocket launcher, Duration timeout) {
    Deadline deadline = Deadline.after(timeout);
    PmiConnection connection = new PmiConnection(rank, launcher);
    PmiStore store = new PmiStore(connection, deadline);
    if (rank == 0) {
      store.put(SECRET_KEY, JobSecret.generate().toLine().getBytes(UTF_8), deadline);
    }
    store.barrier(deadline);
    JobSecret secret = JobSecret.of(store.get(SECRET_KEY, deadline), "the secret from PMI");
    return new PmiBootstrap(rank, size, secret, connection, store);
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    Gathering.requireCardFits(card.length);
    Deadline deadline = Deadline.after(timeout);
    String prefix = "rh-" + store.barriers() + "-";
    store.put(prefix + rank, card, deadline);
    store.barrier(deadline);
    return IntStream.range(0, size).mapToObj(peer -> store.get(prefix + peer, deadline)).toList();
  }

  @Override
  public void onJobStarted() {
    connection.finalizeOnClose();
  }

  @Override
  public void close() {
    connection.close();
  }
}
