package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All that a rank needs in order to find a rendezvous server and be let in.
 *
 * <pre>roundhouse:SIZE:SECRET@HOST:PORT,HOST:PORT</pre>
 */
public record Ticket(int size, JobSecret secret, List<HostAndPort> addresses) {
  private static final Pattern FORM = Pattern.compile("roundhouse:(\\d+):(\\p{XDigit}{64})@(.+)");

  /** Throws a {@link TransportException} that does not show the text, which may hold a secret. */
  public static Ticket parse(String text) {
    Matcher parts = FORM.matcher(text.replace("\uFEFF", "").strip());
    if (!parts.matches()) {
      throw new TransportException(
          "this is not a whole ticket from Meeting.ticket(), which has the form roundhouse:SIZE:SECRET@HOST:PORT");
    }
    return new Ticket(
        Variables.number("the size in the ticket", parts.group(1), 1, Bootstrap.MAX_RANKS),
        JobSecret.ofDigits(parts.group(2)),
        HostAndPort.parseAll("an address in the ticket", parts.group(3)));
  }

  public String text() {
    return "roundhouse:" + size + ":" + secret.toLine() + "@" + HostAndPort.join(addresses);
  }

  /** The server was listening when it gave the ticket, so a refused connection is final. */
  public Bootstrap join(int rank) {
    return new RendezvousClient(rank, size, secret, addresses, RendezvousDialler.Host.LAUNCHER);
  }
}
