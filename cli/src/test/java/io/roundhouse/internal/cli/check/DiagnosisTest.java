package io.roundhouse.internal.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  private static final RailName FIRST = new RailName("tcp", "eth0");
  private static final RailName SECOND = new RailName("tcp", "eth1");
  private static final List<HostRails> HOSTS =
      IntStream.range(0, 4)
          .mapToObj(rank -> new HostRails(rank, "h" + rank, List.of(FIRST, SECOND), Map.of()))
          .toList();

  /** A rate of 0 is a failure. */
  private static Stream<Probe> ring(RailName rail, double... rates) {
    return IntStream.range(0, rates.length)
        .mapToObj(
            i ->
                new Probe(
                    rail,
                    "h" + i,
                    "h" + (i + 1) % rates.length,
                    1e-5,
                    rates[i] * 1e6,
                    rates[i] == 0 ? "no answer" : ""));
  }

  private static Diagnosis of(double[] first, double... second) {
    return new Diagnosis(HOSTS, Stream.concat(ring(FIRST, first), ring(SECOND, second)).toList());
  }

  @Test
  void blamesTheHostThatBothBadPairsHaveAndElseThePair() {
    Diagnosis diagnosis = of(new double[] {100, 0, 0, 100}, 10, 100, 0, 10);
    assertThat(diagnosis.isBroken()).isTrue();
    assertThat(String.join("\n", diagnosis.lines()))
        .contains(
            "2 of 4",
            "broken: tcp eth0 on h2: no answer",
            "broken: tcp eth1 between h2 and h3",
            "slow: tcp eth1 on h0: 10.0 MB/s");
  }

  @Test
  void aRailThatIsSlowEverywhereIsNamedAndNotBroken() {
    Diagnosis diagnosis = of(new double[] {100, 90, 80, 100}, 10, 10, 10, 10);
    assertThat(diagnosis.isBroken()).isFalse();
    assertThat(diagnosis.lines())
        .filteredOn(line -> line.startsWith("slow"))
        .singleElement()
        .asString()
        .contains("eth1 on all hosts");
  }

  @Test
  void aPortThatIsDownIsBrokenOnlyIfOtherHostsUseIt() {
    HostRails down =
        new HostRails(
            1,
            "h1",
            List.of(),
            Map.of(FIRST, "it is down", new RailName("tcp", "eth9"), "it is down"));
    Diagnosis diagnosis =
        new Diagnosis(List.of(HOSTS.getFirst(), down), ring(RailName.AS_SET, 100).toList());
    assertThat(diagnosis.lines())
        .contains(
            "broken: tcp eth0 on h1: it is down",
            "unused: tcp eth9 on h1: it is down",
            "absent: tcp eth1 on h1");
  }
}
