package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.TransportException;
import org.agrona.collections.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** The open links of a port whose peers write its memory. */
final class ShmLinks {
  /** So that memory does not grow with the ranks on a host. */
  private static final int MOST_WITH_SHUTTLES = 6;

  final int maxFrameBytes;

  /** Whether their port has asked to be woken. */
  boolean armed;

  private ShmLink[] links = {};
  private int withShuttles;

  ShmLinks(int maxFrameBytes) {
    this.maxFrameBytes = maxFrameBytes;
  }

  Link add(int peer, long epoch, LinkEnd own, Sharing sharing) {
    if (find(peer) != null) {
      throw new IllegalStateException("a link to rank " + peer + " is already open");
    }
    ShmLink link = new ShmLink(this, peer, epoch, own, sharing);
    links = ArrayUtil.add(links, link);
    return link;
  }

  int poll(PortListener listener) {
    int events = 0;
    for (ShmLink link : links) {
      events += link.poll(listener);
    }
    return events;
  }

  Link connectedTo(int peer) {
    ShmLink link = find(peer);
    if (link == null || !link.isConnected()) {
      throw new TransportException("there is no link to rank " + peer);
    }
    return link;
  }

  void wake(int peer) {
    ShmLink link = find(peer);
    if (link != null && link.isConnected()) {
      link.wakePeer();
    }
  }

  boolean mayLaunchShuttles() {
    return withShuttles++ < MOST_WITH_SHUTTLES;
  }

  void forget(ShmLink link) {
    links = ArrayUtil.remove(links, link);
  }

  void close() {
    for (ShmLink link : links) {
      link.close();
    }
  }

  private @Nullable ShmLink find(int peer) {
    for (ShmLink link : links) {
      if (link.peer() == peer) {
        return link;
      }
    }
    return null;
  }
}
