package io.roundhouse.internal.cli;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.roster.RailSurvey.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The text of {@code roundhouse info}. */
record HostReport(List<String> transports, List<Finding> findings, OptionalLong memlockBytes) {
  /** Below this, the staging memory of a few rails and peers may not fit. */
  private static final long AMPLE_MEMLOCK_BYTES = 256L << 20;

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("transports, best first: " + String.join(", ", transports));
    lines.addAll(memlock());
    for (Finding finding : findings) {
      lines.add("");
      lines.addAll(describe(finding));
    }
    List<String> usable =
        findings.stream().filter(f -> f.refusal().isEmpty()).map(HostReport::name).toList();
    lines.add("");
    lines.add(
        "rails that a job would use: " + (usable.isEmpty() ? "none" : String.join(", ", usable)));
    return lines;
  }

  private List<String> memlock() {
    if (memlockBytes.isEmpty()) {
      return List.of("memlock limit: unlimited");
    }
    String limit = "memlock limit: " + memlockBytes.getAsLong() / 1024 + " KiB";
    if (memlockBytes.getAsLong() >= AMPLE_MEMLOCK_BYTES) {
      return List.of(limit);
    }
    return List.of(
        limit,
        "  Memory registered with an RDMA adapter counts against it; shared memory does not.",
        "  to raise it: ulimit -l unlimited, memlock in /etc/security/limits.conf,"
            + " or docker run --ulimit memlock=-1");
  }

  private static List<String> describe(Finding finding) {
    List<String> lines = new ArrayList<>();
    String name = name(finding);
    String heading =
        name.equals(finding.transport()) ? name : name + " (" + finding.transport() + ")";
    lines.add(heading + (finding.refusal().isEmpty() ? ": would be used" : ": would not be used"));
    finding.port().ifPresent(port -> port.details().forEach(detail -> lines.add("  " + detail)));
    finding
        .refusal()
        .ifPresent(
            problem -> {
              lines.add("  why: " + problem.cause());
              lines.add("  to mend it: " + problem.cure());
            });
    return lines;
  }

  private static String name(Finding finding) {
    return finding.port().map(PortReport::name).orElse(finding.transport());
  }
}
