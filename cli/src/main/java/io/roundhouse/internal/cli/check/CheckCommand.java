package io.roundhouse.internal.cli.check;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.cli.bench.UnavailableException;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.roster.RailSurvey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/**
 * {@code roundhouse check}. On each rail the hosts form a ring, and each two neighbours start a job
 * of their own, so that one's failure spoils no other's test.
 */
@Command(
    name = "check",
    description = "Test every rail between the hosts, and name what is broken or slow.")
public final class CheckCommand implements Callable<Integer> {
  private static final Config IMPATIENT =
      ConfigFactory.parseString(
          "roundhouse.timeouts { unreachable = 5s, operation = 15s, close = 1s }, roundhouse.profile = none");

  /** The ranks talk over whatever works, since the rails in the settings are in doubt. */
  private static final Config DEPENDABLE =
      ConfigFactory.parseString(
          "roundhouse { transports = [shm, tcp], profile = none, timeouts.unreachable = 20s }");

  private final Config config = ConfigFactory.load();

  @Override
  public Integer call() {
    Settings settings = SettingsReader.read(config);
    boolean admitsTcp =
        HostRails.survey(0, "", settings, false).usable().stream()
            .anyMatch(rail -> rail.transport().equals("tcp"));
    try (Roundhouse job =
        Roundhouse.start(
            DEPENDABLE.withFallback(
                admitsTcp ? config : with("rails.include", List.of(), config)))) {
      Communicator world = job.world();
      Communicator host = world.splitByHost().join();
      boolean local = host.size() == world.size();
      Optional<Communicator> testers = world.subset(host.rank() < (local ? 2 : 1)).join();
      boolean broken = testers.isPresent() && isBroken(testers.get(), settings, local);
      world.barrier().join();
      if (broken) {
        System.err.println(RankMain.REASON_MARK + "something is broken");
      }
      return broken ? 1 : 0;
    }
  }

  /** Only rank 0 answers, once it has printed the report. */
  private boolean isBroken(Communicator testers, Settings settings, boolean local) {
    String name = local ? "rank " + testers.rank() : Roundhouse.hostName();
    List<HostRails> hosts =
        testers
            .objects(Codec.serializable(HostRails.class))
            .allgather(HostRails.survey(testers.rank(), name, settings, local))
            .join();
    List<Probe> own = new ArrayList<>();
    // The first round only lets the JIT compile, which would make the first rail look slow.
    probeRing(testers, RailName.AS_SET, hosts, new ArrayList<>());
    for (RailName rail : hosts.stream().flatMap(it -> it.usable().stream()).distinct().toList()) {
      probeRing(
          testers, rail, hosts.stream().filter(it -> it.usable().contains(rail)).toList(), own);
    }
    probeRing(testers, RailName.AS_SET, hosts, own);
    List<Probe[]> all =
        testers
            .objects(Codec.serializable(Probe[].class))
            .gather(own.toArray(new Probe[0]), 0)
            .join();
    if (testers.rank() != 0) {
      return false;
    }
    Diagnosis diagnosis = new Diagnosis(hosts, all.stream().flatMap(Arrays::stream).toList());
    diagnosis.lines().forEach(System.out::println);
    return diagnosis.isBroken();
  }

  /** Every other pair goes first, so that a ring of any size takes at most three turns. */
  private void probeRing(
      Communicator testers, RailName rail, List<HostRails> ring, List<Probe> results) {
    int pairs = ring.size() > 2 ? ring.size() : ring.size() - 1;
    for (int index :
        IntStream.range(0, pairs).boxed().sorted(Comparator.comparing(it -> it % 2)).toList()) {
      HostRails from = ring.get(index);
      HostRails to = ring.get((index + 1) % ring.size());
      if (testers.rank() == from.rank() || testers.rank() == to.rank()) {
        try (Communicator pair = testers.among(new int[] {from.rank(), to.rank()}, 0).join()) {
          Probe probe = probe(pair, rail, from.name(), to.name());
          if (pair.rank() == 0) {
            results.add(probe);
          }
        }
      }
    }
    testers.barrier().join();
  }

  private Probe probe(Communicator pair, RailName rail, String from, String to) {
    Config chosen =
        rail.equals(RailName.AS_SET)
            ? config
            : with("transports", List.of(rail.transport()), narrowed(rail));
    try (Roundhouse job = NestedJob.start(pair, IMPATIENT.withFallback(chosen))) {
      Echo echo = new Echo(job.world());
      return new Probe(rail, from, to, echo.latencySeconds(), echo.bytesPerSecond(), "");
    } catch (RoundhouseException | UnavailableException | Echo.Damaged e) {
      return new Probe(rail, from, to, 0, 0, String.valueOf(e.getMessage()));
    }
  }

  /** Other rails are left out by exclusion, so that an address that include names still counts. */
  private Config narrowed(RailName rail) {
    Settings settings = SettingsReader.read(config);
    Stream<String> others =
        RailSurvey.of(settings).findings().stream()
            .filter(finding -> finding.transport().equals(rail.transport()))
            .flatMap(finding -> finding.port().stream())
            .map(PortReport::name)
            .filter(name -> !name.equals(rail.name()));
    return with(
        "rails.exclude",
        Stream.concat(settings.rails().exclude().stream(), others).toList(),
        config);
  }

  private static Config with(String key, List<String> values, Config base) {
    return ConfigFactory.parseMap(
            Map.of("roundhouse." + key.replace("include", "\"include\""), values))
        .withFallback(base);
  }
}
