package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import io.roundhouse.testkit.LocalCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rails that call themselves verbs, and do not work, beside real TCP. */
class FallbackTest {
  private final FaultyRails verbs = new FaultyRails("verbs", 2);

  private Transport tcp = new TcpTransport();

  private String run(Transport first, int ranks, String settings, LocalCluster.Program program)
      throws Exception {
    try (Logs logs = new Logs()) {
      Clusters.runScoped(
          ScopedValue.where(RailSurvey.TRANSPORTS, List.of(first, tcp)),
          ranks,
          "transports = [verbs, tcp]\n" + settings,
          program);
      return logs.toString();
    }
  }

  /** A large message is the first, and so waits for the decision. */
  private static void exchange(Communicator world) {
    int[] sums = Clusters.pattern(100_000, world.rank());
    world.allreduce(Buffer.of(sums), Reduction.SUM).join();
    assertThat(sums).isEqualTo(CollectivesTest.sumOfPatterns(sums.length, world.size()));
    MixedTrafficTest.mix(world, 5, 20);
  }

  private static List<String> warnings(String logs) {
    return logs.lines().filter(line -> line.contains("WARN")).toList();
  }

  @ParameterizedTest
  @CsvSource({"SILENT, it does not answer", "BROKEN, the test broke it"})
  void aJobWhoseFirstTransportNeverComesUpUsesTheNextWithOneWarning(
      FaultyRails.Condition fault, String cause) throws Exception {
    verbs.set(0, fault);
    verbs.set(1, fault);

    String logs = run(verbs, 4, "timeouts.unreachable = 5s", FallbackTest::exchange);

    assertThat(warnings(logs))
        .singleElement()
        .asString()
        .contains(
            "use tcp, because no verbs link came up", "on rail0, " + cause, "on rail1, " + cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void onlyThePairsOfARankThatCannotMakeLinksFallBack(int rank) throws Exception {
    verbs.refuseLinks(
        rank,
        () -> {
          throw new TransportException("no more queue pairs");
        });

    String logs =
        run(
            verbs,
            3,
            "",
            world -> {
              exchange(world);
              world.alltoall(Buffer.of(new int[300_000]), Buffer.of(new int[300_000])).join();
            });

    assertThat(warnings(logs)).singleElement().asString().contains("no more queue pairs");
    assertThat(verbs.chunks(0) + verbs.chunks(1)).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void bothEndsFallBackWhenOnlyOneDirectionIsCut(int deaf) throws Exception {
    verbs.split((_, to) -> to == deaf);
    tcp = new FaultyRails(2); // Unlike loopback, these count as a network.

    String logs = run(verbs, 2, "timeouts.unreachable = 3s", FallbackTest::exchange);

    assertThat(warnings(logs)).singleElement().asString().contains("use tcp");
  }

  @Test
  void oneWorkingRailKeepsTheFirstTransport() throws Exception {
    verbs.set(0, FaultyRails.Condition.BROKEN);

    String logs = run(verbs, 2, "", FallbackTest::exchange);

    assertThat(logs).doesNotContain("use tcp");
    assertThat(verbs.chunks(1)).isPositive();
  }

  @Test
  void anAdapterThatWillNotOpenIsLeftOutUnlessItIsAllThereIs() throws Exception {
    Transport closed =
        new Transport() {
          @Override
          public String name() {
            return "verbs";
          }

          @Override
          public Survey survey() {
            return verbs.survey();
          }

          @Override
          public Device open(List<PortReport> ports, PortOptions options) {
            throw new TransportException("ibv_alloc_pd failed");
          }
        };

    assertThat(warnings(run(closed, 2, "", FallbackTest::exchange)))
        .singleElement()
        .asString()
        .contains("ibv_alloc_pd failed");
    assertThatThrownBy(() -> run(closed, 2, "transports = verbs", _ -> {}))
        .hasMessageContaining("cannot start: ibv_alloc_pd failed");
  }
}
