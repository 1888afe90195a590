package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Deadline;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.meeting.Ticket;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A rank that finds the meeting through its launcher: MPICH's mpiexec, or srun --mpi=pmi2. Rank 0
 * runs the rendezvous server, and PMI carries only its ticket.
 */
record PmiBootstrap(Bootstrap meeting, PmiConnection connection) implements Bootstrap {
  private static final String TICKET_KEY = "rh-ticket";

  /** Waits for all ranks, since PMI shows the ticket only after a barrier. */
  static PmiBootstrap join(
      int rank,
      InheritedSocket launcher,
      Duration timeout,
      Supplier<RendezvousServer> servers,
      Consumer<Ticket> onTicket) {
    Deadline deadline = Deadline.after(timeout);
    PmiConnection connection = new PmiConnection(rank, launcher);
    PmiStore store = new PmiStore(connection, deadline);
    if (rank > 0) {
      store.barrier(deadline);
      Ticket ticket = Ticket.parse(new String(store.get(TICKET_KEY, deadline), UTF_8));
      onTicket.accept(ticket);
      return new PmiBootstrap(ticket.join(rank), connection);
    }
    RendezvousServer server = servers.get();
    try {
      store.put(TICKET_KEY, server.ticket().text().getBytes(UTF_8), deadline);
      store.barrier(deadline);
      onTicket.accept(server.ticket());
      return new PmiBootstrap(server.joinHere(), connection);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  @Override
  public int rank() {
    return meeting.rank();
  }

  @Override
  public int size() {
    return meeting.size();
  }

  @Override
  public JobSecret secret() {
    return meeting.secret();
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    return meeting.allgather(card, timeout);
  }

  @Override
  public void onJobStarted() {
    meeting.onJobStarted();
    connection.finalizeOnClose();
  }

  @Override
  public void close() {
    meeting.close();
    connection.close();
  }
}
