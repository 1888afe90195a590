package io.roundhouse.internal.cli.check;

import io.roundhouse.internal.config.RailFilter;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.roster.RailSurvey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a host has, of the rails that the settings admit.
 *
 * @param rank the one that stands for the host
 * @param unusable with the cause and its cure
 */
record HostRails(int rank, String name, List<RailName> usable, Map<RailName, String> unusable)
    implements Serializable {
  /** {@code local} asks for the rails within a host, in place of those between hosts. */
  static HostRails survey(int rank, String name, Settings settings, boolean local) {
    List<RailName> usable = new ArrayList<>();
    Map<RailName, String> unusable = new HashMap<>();
    RailFilter filter = RailFilter.of(settings.rails());
    for (RailSurvey.Finding finding : RailSurvey.of(settings).findings()) {
      PortReport port = finding.port().orElse(null);
      if (port == null || !settings.transports().contains(finding.transport())) {
        continue;
      }
      RailName rail = new RailName(finding.transport(), port.name());
      boolean withinHost = port.loopback() || finding.transport().equals("shm");
      if (local ? !withinHost && finding.transport().equals("tcp") : withinHost) {
        continue;
      }
      if (finding.refusal().isEmpty()) {
        usable.add(rail);
      } else if (port.problem().isPresent()
          && filter.refusal(port.device(), port.name(), port.addresses()).isEmpty()) {
        unusable.put(rail, port.problem().get().toString());
      }
    }
    return new HostRails(rank, name, usable, unusable);
  }
}
