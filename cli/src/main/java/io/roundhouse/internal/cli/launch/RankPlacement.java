package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.hosts.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where each rank runs, and how the launcher gets there.
 *
 * @param hosts by rank
 * @param remoteShell the user's replacement for ssh
 * @param ownName this host's name
 */
public record RankPlacement(List<Host> hosts, Optional<String> remoteShell, String ownName) {

  public int ranks() {
    return hosts.size();
  }

  public boolean isAllOnThisHost() {
    return hosts.stream().allMatch(host -> host.isLoopback() || host.isCalled(ownName));
  }

  /** The ranks on this rank's host, in order. */
  public List<Integer> beside(int rank) {
    return IntStream.range(0, ranks())
        .filter(other -> hostName(other).equals(hostName(rank)))
        .boxed()
        .toList();
  }

  /** The ranks of each JVM, in the order of their first. A host's last JVM may have fewer. */
  public List<List<Integer>> jvms(int ranksPerJvm) {
    List<List<Integer>> jvms = new ArrayList<>();
    Map<List<?>, List<Integer>> latest = new HashMap<>();
    for (int rank = 0; rank < ranks(); rank++) {
      List<?> login = List.of(hostName(rank), hosts.get(rank).user());
      List<Integer> jvm = latest.get(login);
      if (jvm == null || jvm.size() == ranksPerJvm) {
        jvm = new ArrayList<>();
        jvms.add(jvm);
        latest.put(login, jvm);
      }
      jvm.add(rank);
    }
    return jvms;
  }

  String hostName(int rank) {
    return hosts.get(rank).isLoopback() || hosts.get(rank).isCalled(ownName)
        ? ownName
        : hosts.get(rank).name();
  }

  /** Empty if the rank is simply a child of the launcher. */
  Optional<RemoteShell> shellFor(int rank) {
    Host host = hosts.get(rank);
    boolean here = host.isCalled(ownName) || (host.isLoopback() && remoteShell.isEmpty());
    return here && host.user().isEmpty()
        ? Optional.empty()
        : Optional.of(remoteShell.map(RemoteShell::new).orElse(RemoteShell.SSH));
  }
}
