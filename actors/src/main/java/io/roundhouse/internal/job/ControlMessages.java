package io.roundhouse.internal.job;

import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes what the control plane reports to the actors. */
final class ControlMessages implements ControlPlane.Listener {
  private final Addresses addresses;
  private final Fuse fuse;

  /** The descriptors that no rail has used yet. One that has stopped never will. */
  private final Set<Integer> unused = ConcurrentHashMap.newKeySet();

  ControlMessages(Addresses addresses, Fuse fuse) {
    this.addresses = addresses;
    this.fuse = fuse;
  }

  @Override
  public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
    unused.addAll(descriptors);
    LinkSetup setup = LinkSetup.decode(ByteBuffer.wrap(message), descriptors);
    if (setup.step() instanceof LinkSetup.Dismissed(String cause)) {
      lose(Fault.dismissedBy(peer, cause));
    } else if (setup.step() instanceof LinkSetup.JobEnded(Notice.Aborted notice)) {
      addresses.messaging.links().tell(new LinkActor.JobEnded(notice, false));
    } else {
      addresses
          .rails
          .get(setup.toRail())
          .rail()
          .tell(new RailActor.Negotiate(peer, setup, () -> close(descriptors)));
    }
  }

  @Override
  public void onLost(int peer, String cause) {
    lose(Fault.rankFailed(peer, "has ended: " + cause));
  }

  @Override
  public void onSilent(int peer, String cause) {
    lose(Fault.silent(peer, "cannot be reached: " + cause));
  }

  @Override
  public void onBroken(Throwable cause) {
    fuse.accept(cause);
  }

  /** Call it once the control plane and the loops have stopped. */
  void closeUnused() {
    close(List.copyOf(unused));
  }

  private void close(List<Integer> descriptors) {
    descriptors.stream().filter(unused::remove).forEach(Descriptors::close);
  }

  private void lose(Fault fault) {
    addresses.messaging.links().tell(new LinkActor.PeerLost(fault));
  }
}
