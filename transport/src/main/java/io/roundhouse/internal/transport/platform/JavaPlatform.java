package io.roundhouse.internal.transport.platform;

import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.control.InProcessControlPlane;
import io.roundhouse.internal.transport.os.LongCopies;
import io.roundhouse.internal.transport.roster.Devices;
import io.roundhouse.internal.transport.roster.Whereabouts;
import java.util.BitSet;

/**
 * For ranks in one JVM, on any system. It needs no native call, reads no file and opens no socket.
 */
final class JavaPlatform implements Platform {

  @Override
  public String host() {
    return InProcessControlPlane.HOST;
  }

  @Override
  public Whereabouts whereabouts() {
    BitSet processors = new BitSet();
    processors.set(0, Runtime.getRuntime().availableProcessors());
    return new Whereabouts("this host", ProcessHandle.current().pid(), processors);
  }

  @Override
  public void open(Devices devices, PortOptions options, int headerBytes, boolean oneHost) {
    if (getClass().getModule().isNativeAccessEnabled()) {
      LongCopies.allowNativeCalls();
    }
  }

  @Override
  public ControlPlane openControlPlane(PortOptions options, boolean oneHost) {
    return new InProcessControlPlane(options.rank());
  }

  @Override
  public Sleeper newSleeper() {
    return new ParkingSleeper();
  }
}
