package io.roundhouse.internal.cli.hosts;

import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** A machine, and who logs in to it. Neither name can pass for an option or for shell text. */
public record Host(Optional<String> user, String name) {
  static final int LONGEST_NAME = 255;

  private static final Pattern USER = Pattern.compile("\\w[\\w.@-]*");
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");
  private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]+(%\\w[\\w.-]*)?");

  public static final Host LOCAL = new Host(Optional.empty(), "localhost");

  public Host {
    if (user.isPresent()
        && (user.get().length() > LONGEST_NAME || !USER.matcher(user.get()).matches())) {
      throw HostsException.about(user.get(), "is not a user name");
    }
    boolean valid =
        name.contains(":")
            ? IPV6.matcher(name).matches() && address(name).isPresent()
            : NAME.matcher(name).matches();
    if (!valid || name.length() > LONGEST_NAME) {
      throw HostsException.about(name, "is not a host name or an IP address");
    }
  }

  /** Judged by the name alone, so no name server is asked. */
  public boolean isLoopback() {
    return name.equalsIgnoreCase(LOCAL.name)
        || address(name).filter(InetAddress::isLoopbackAddress).isPresent();
  }

  /**
   * Whether this is {@code localhost} or the given host name, which may be cut at its first dot.
   */
  public boolean isCalled(String ownName) {
    return name.equalsIgnoreCase(LOCAL.name)
        || name.equalsIgnoreCase(ownName)
        || name.equalsIgnoreCase(ownName.replaceFirst("\\..*", ""));
  }

  /** As ssh takes it. */
  @Override
  public String toString() {
    return user.map(login -> login + "@").orElse("") + name;
  }

  private static Optional<InetAddress> address(String name) {
    try {
      return Optional.of(InetAddress.ofLiteral(name.replaceFirst("%.*", "")));
    } catch (IllegalArgumentException notALiteral) {
      return Optional.empty();
    }
  }
}
