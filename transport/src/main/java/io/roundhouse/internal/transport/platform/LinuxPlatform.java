package io.roundhouse.internal.transport.platform;

import io.roundhouse.internal.config.HostName;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.control.SocketControlPlane;
import io.roundhouse.internal.transport.os.Affinity;
import io.roundhouse.internal.transport.os.EpollSleeper;
import io.roundhouse.internal.transport.os.LongCopies;
import io.roundhouse.internal.transport.roster.Devices;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.roster.Whereabouts;
import java.util.List;

/** Shared memory, TCP and verbs, with control sockets and epoll. */
record LinuxPlatform(Settings settings) implements Platform {

  @Override
  public String host() {
    return ControlAddress.thisHost();
  }

  @Override
  public Whereabouts whereabouts() {
    return new Whereabouts(HostName.read(), ProcessHandle.current().pid(), Affinity.ofThisThread());
  }

  @Override
  public void open(Devices devices, PortOptions options, int headerBytes, boolean oneHost) {
    LongCopies.allowNativeCalls();
    devices.open(options, headerBytes, oneHost);
  }

  @Override
  public ControlPlane openControlPlane(PortOptions options, boolean oneHost) {
    List<PortReport> interfaces = oneHost ? List.of() : RailSurvey.controlInterfaces(settings);
    return SocketControlPlane.open(
        options.rank(),
        options.secret(),
        interfaces.stream().map(options.listen()).toList(),
        settings.timeouts().unreachable());
  }

  @Override
  public Sleeper newSleeper() {
    return new EpollSleeper();
  }
}
