package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.TransportException;
import java.util.Optional;

/** Chooses the congestion control of a rail's sockets. */
public final class CongestionControl {
  /** Leaves a socket as the host makes it. */
  static final String OF_HOST = "";

  private CongestionControl() {}

  /**
   * BBR paces a connection at the rate that it last saw. A job sends in bursts, and an exchange of
   * a few megabytes then takes twice as long.
   *
   * @throws SettingsException if the wanted one cannot be had
   */
  public static String choose(Optional<String> wanted) {
    try (TcpSocket trial = TcpSocket.unconnected()) {
      if (wanted.isPresent()) {
        require(trial, wanted.get());
        return wanted.get();
      }
      if (!trial.congestionControl().startsWith("bbr")) {
        return OF_HOST;
      }
      try {
        trial.useCongestionControl("cubic");
        return "cubic";
      } catch (TransportException notAllowed) {
        // Every user may choose this one.
        return "reno";
      }
    }
  }

  private static void require(TcpSocket trial, String name) {
    try {
      trial.useCongestionControl(name);
    } catch (TransportException e) {
      throw new SettingsException(
          "roundhouse.rails.congestion-control is %s, which this kernel lacks or does not allow: see sysctl net.ipv4.tcp_allowed_congestion_control"
              .formatted(name),
          e);
    }
  }
}
