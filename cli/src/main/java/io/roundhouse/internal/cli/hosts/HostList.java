package io.roundhouse.internal.cli.hosts;

import io.roundhouse.internal.config.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The hosts of {@code --hosts} or {@code --hostfile}, in order. A host may appear many times. */
public final class HostList {
  record Entry(Host host, int slots, int mostRanks) {}

  private final List<Entry> entries = new ArrayList<>();

  private HostList() {}

  /** Reads a list such as {@code a,b:2,node[1-4]}. */
  public static HostList parse(String text) {
    HostList hosts = new HostList();
    text.lines().forEach(line -> hosts.add("--hosts", line));
    return hosts.withSlots("--hosts");
  }

  public static HostList read(Path file) {
    HostList hosts = new HostList();
    List<String> lines = TextFiles.read(file, "the hostfile").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      hosts.add(file + ":" + (i + 1), lines.get(i).split("#", 2)[0]);
    }
    return hosts.withSlots(file.toString());
  }

  public long slots() {
    return entries.stream().mapToLong(Entry::slots).sum();
  }

  /** Each rank's host. Ranks fill the slots in order, again and again, up to any max_slots. */
  public List<Host> place(int ranks) {
    List<Host> places = new ArrayList<>();
    for (long round = 0; places.size() < ranks; round++) {
      int before = places.size();
      for (Entry entry : entries) {
        int room = Math.clamp(entry.mostRanks() - round * entry.slots(), 0, entry.slots());
        places.addAll(Collections.nCopies(Math.min(room, ranks - places.size()), entry.host()));
      }
      if (places.size() == before) {
        throw new HostsException(
            "-n is " + ranks + ", but the hosts' max_slots allow only " + before + " ranks");
      }
    }
    return List.copyOf(places);
  }

  private void add(String place, String line) {
    try {
      HostLine.parse(line).limit(HostRanges.MOST_HOSTS + 1L).forEach(entries::add);
      if (entries.size() > HostRanges.MOST_HOSTS) {
        throw new HostsException("more than the limit of " + HostRanges.MOST_HOSTS + " hosts");
      }
    } catch (HostsException e) {
      throw new HostsException(place, e);
    }
  }

  private HostList withSlots(String source) {
    if (slots() == 0) {
      throw new HostsException(source + " lists no host with a slot");
    }
    return this;
  }
}
