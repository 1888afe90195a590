package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Wiretap.Sign;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.shm.ShmTransport;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import io.roundhouse.internal.transport.verbs.VerbsTransport;
import io.roundhouse.testkit.LocalCluster;
import java.util.List;

/**
 * Runs clusters without boards and with one protocol forced, and checks on the wire that it was the
 * one that ran.
 */
final class Forced {
  private final Protocol protocol;
  private final Wiretap wiretap = new Wiretap();

  Forced(Protocol protocol) {
    this.protocol = protocol;
  }

  void run(int ranks, LocalCluster.Program program) throws Exception {
    run(ranks, "", program);
  }

  void run(int ranks, String settings, LocalCluster.Program program) throws Exception {
    List<Transport> tapped =
        List.of(
            wiretap.on(new ShmTransport()),
            wiretap.on(new VerbsTransport()),
            wiretap.on(new TcpTransport()));
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, tapped),
        ranks,
        "limits.boards = 0, messages.eager-limit = 8KiB\n" + protocol.settings() + settings,
        protocol == Protocol.ZERO_COPY ? Mirror.inAllocatedMemory(program) : program);
  }

  long count(Sign sign) {
    return wiretap.count(sign);
  }

  long reads(int rank, String device) {
    return wiretap.reads(rank, device);
  }

  void assertSeen(Sign sign) {
    assertThat(count(sign)).as("%s under %s", sign, protocol).isPositive();
  }

  void assertItRanAlone() {
    assertSeen(protocol.sign);
    for (Protocol other : Protocol.values()) {
      if (protocol != Protocol.DEFAULT
          && other != protocol
          && other.sign != Sign.CHUNK
          && other.sign != Sign.SMALL_COLLECTIVE) {
        assertThat(count(other.sign)).as("%s under %s", other.sign, protocol).isZero();
      }
    }
  }
}
