package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.hosts.Host;
import io.roundhouse.internal.cli.hosts.HostList;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.RankPlacement;
import io.roundhouse.internal.config.HostName;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that say how many ranks start, and where. */
final class PlacementOptions {
  private static final int DEFAULT_RANKS = 2;
  static final int MAX_RANKS = 1024;

  @Option(
      names = {"-n", "-np"},
      paramLabel = "RANKS",
      description = "How many ranks to start (default: the hosts' slots, or 2 on this host).")
  Optional<Integer> ranks = Optional.empty();

  @Option(
      names = "--hosts",
      paramLabel = "LIST",
      description = "Where ranks run, such as a,b or a:4,node[01-03]:2.")
  Optional<String> hosts = Optional.empty();

  @Option(
      names = "--hostfile",
      paramLabel = "FILE",
      description = "A file of hosts, as for Open MPI or MPICH.")
  Optional<Path> hostfile = Optional.empty();

  @Option(
      names = "--remote-shell",
      paramLabel = "CMD",
      description = "How to reach the hosts (default: ssh, without prompts).")
  Optional<String> remoteShell = Optional.empty();

  /** The names of the options that were given. */
  Stream<String> given() {
    return Stream.of(
            ranks.map(_ -> "-n"),
            hosts.map(_ -> "--hosts"),
            hostfile.map(_ -> "--hostfile"),
            remoteShell.map(_ -> "--remote-shell"))
        .flatMap(Optional::stream);
  }

  RankPlacement read() {
    if (ranks.isPresent() && (ranks.get() < 1 || ranks.get() > MAX_RANKS)) {
      throw new LaunchException("-n must be from 1 to " + MAX_RANKS + ", not " + ranks.get());
    }
    if (hosts.isPresent() && hostfile.isPresent()) {
      throw new LaunchException("give --hosts or --hostfile, not both");
    }
    if (remoteShell.filter(String::isBlank).isPresent()) {
      throw new LaunchException("--remote-shell needs a command, such as 'ssh -p 2222'");
    }
    List<Host> places =
        hosts
            .map(HostList::parse)
            .or(() -> hostfile.map(HostList::read))
            .map(list -> list.place(ranks.orElseGet(() -> allSlots(list))))
            .orElseGet(() -> Collections.nCopies(ranks.orElse(DEFAULT_RANKS), Host.LOCAL));
    return new RankPlacement(places, remoteShell, HostName.read());
  }

  private static int allSlots(HostList list) {
    if (list.slots() > MAX_RANKS) {
      throw new LaunchException(
          "the hosts have %s slots, but the limit is %s ranks: give -n"
              .formatted(list.slots(), MAX_RANKS));
    }
    return (int) list.slots();
  }
}
