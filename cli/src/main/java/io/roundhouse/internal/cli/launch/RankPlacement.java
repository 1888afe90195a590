package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.hosts.Host;
import java.util.List;
import java.util.Optional;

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

  /** Empty if the rank is simply a child of the launcher. */
  Optional<RemoteShell> shellFor(int rank) {
    Host host = hosts.get(rank);
    boolean here = host.isCalled(ownName) || (host.isLoopback() && remoteShell.isEmpty());
    return here && host.user().isEmpty()
        ? Optional.empty()
        : Optional.of(remoteShell.map(RemoteShell::new).orElse(RemoteShell.SSH));
  }
}
