package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.TransportException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An address whose name is looked up only when it is dialled, since it may not exist yet. */
public record HostAndPort(String host, int port) {
  private static final Pattern FORM = Pattern.compile("(?:\\[([\\w:.%-]+)]|([\\w.-]+)):([^:]*)");

  /**
   * Reads an address.
   *
   * @param what names the text's source in an error
   * @throws TransportException unless the text is host:port or [IPv6 address]:port
   */
  public static HostAndPort parse(String what, String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new TransportException(
          "%s must be host:port or [IPv6 address]:port, not \"%s\"".formatted(what, text));
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new HostAndPort(
        host, Variables.number("the port in " + what, parts.group(3), 1, 65_535));
  }

  public static List<HostAndPort> parseAll(String what, String commaSeparated) {
    return Arrays.stream(commaSeparated.split(",", -1)).map(text -> parse(what, text)).toList();
  }

  static String join(List<HostAndPort> addresses) {
    return addresses.stream().map(HostAndPort::toString).collect(Collectors.joining(","));
  }

  /** Where to listen, if none of the addresses could be reached from another host. */
  public static Optional<InetAddress> sharedLoopback(List<HostAndPort> addresses) {
    return addresses.stream().allMatch(address -> address.loopback().isPresent())
        ? addresses.getFirst().loopback()
        : Optional.empty();
  }

  /**
   * The loopback address that the host spells out, if any. Other names are not looked up: many
   * hosts map their own name to loopback, though others reach them by it.
   */
  private Optional<InetAddress> loopback() {
    if (host.equalsIgnoreCase("localhost")) {
      return Optional.of(InetAddress.getLoopbackAddress());
    }
    try {
      return Optional.of(InetAddress.ofLiteral(host)).filter(InetAddress::isLoopbackAddress);
    } catch (IllegalArgumentException aName) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
