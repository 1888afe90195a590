package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One end of a link, as its offer describes it.
 *
 * @param firstPacket the packet sequence number that it starts sending at
 * @param gidType one of {@code IBV_GID_TYPE_*}
 * @param mtu one of {@code IBV_MTU_*}
 * @param reads how many RDMA reads it can have under way in each direction
 * @param ring the frame ring
 */
record Endpoint(
    long epoch,
    int queuePair,
    int firstPacket,
    Gid gid,
    int gidType,
    int lid,
    boolean needsGlobalRoute,
    int mtu,
    int maxMessageBytes,
    int reads,
    Target ring,
    Target slots) {
  private static final int WORDS = 19;
  private static final int PACKET_NUMBERS = 1 << 24;

  /** Memory that the other end writes into: {@code count} pieces of {@code bytes} each. */
  record Target(long address, int key, int bytes, int count) {}

  /** Starts at a random packet, so that strays for an earlier queue pair do not fit this one. */
  static Endpoint of(
      long epoch, QueuePair queuePair, PortInfo port, int reads, Target ring, Target slots) {
    GidEntry source = port.source();
    return new Endpoint(
        epoch,
        queuePair.number(),
        ThreadLocalRandom.current().nextInt(PACKET_NUMBERS),
        source.gid(),
        source.type(),
        port.lid(),
        port.needsGlobalRoute(),
        port.mtu(),
        port.maxMessageBytes(),
        reads,
        ring,
        slots);
  }

  static Endpoint from(LinkOffer offer) {
    List<Long> words = offer.words();
    if (words.size() != WORDS) {
      throw new TransportException(
          "a verbs link offer has " + WORDS + " words, but the peer's has " + words.size());
    }
    return new Endpoint(
        words.get(0),
        words.get(1).intValue(),
        words.get(2).intValue(),
        new Gid(words.get(3), words.get(4)),
        words.get(5).intValue(),
        words.get(6).intValue(),
        words.get(7) != 0,
        words.get(8).intValue(),
        words.get(9).intValue(),
        words.get(10).intValue(),
        target(words.subList(11, 15)),
        target(words.subList(15, WORDS)));
  }

  private static Target target(List<Long> words) {
    return new Target(
        words.get(0), words.get(1).intValue(), words.get(2).intValue(), words.get(3).intValue());
  }

  LinkOffer toOffer() {
    long[] words = {
      epoch,
      queuePair,
      firstPacket,
      gid.prefix(),
      gid.suffix(),
      gidType,
      lid,
      needsGlobalRoute ? 1 : 0,
      mtu,
      maxMessageBytes,
      reads,
      ring.address,
      ring.key,
      ring.bytes,
      ring.count,
      slots.address,
      slots.key,
      slots.bytes,
      slots.count
    };
    return new LinkOffer(Arrays.stream(words).boxed().toList(), List.of());
  }

  /** Throws unless the two ends can form a link. */
  void checkFits(Endpoint remote) {
    same("epochs", epoch, remote.epoch);
    same("ring sizes", ring.bytes, remote.ring.bytes);
    same("slot sizes", slots.bytes, remote.slots.bytes);
    same("kinds of network", networkKind(), remote.networkKind());
  }

  private String networkKind() {
    String family = gid.isIpv4() ? " over IPv4" : " over IPv6";
    return GidEntry.typeName(gidType) + (gidType == Constants.IBV_GID_TYPE_ROCE_V2 ? family : "");
  }

  private static void same(String what, Object here, Object there) {
    if (!here.equals(there)) {
      throw new TransportException(
          "the two ends of a link have different %s: %s here, %s at the peer"
              .formatted(what, here, there));
    }
  }

  /** Whether packets need a global route header: always on RoCE, and between InfiniBand subnets. */
  boolean routesGloballyTo(Endpoint remote) {
    return gidType != Constants.IBV_GID_TYPE_IB
        || needsGlobalRoute
        || remote.needsGlobalRoute
        || gid.prefix() != remote.gid.prefix();
  }

  int maxMessageBytesTo(Endpoint remote) {
    return Math.min(maxMessageBytes, remote.maxMessageBytes);
  }

  int readsWith(Endpoint remote) {
    return Math.min(reads, remote.reads);
  }

  int mtuTo(Endpoint remote) {
    return Math.min(mtu, remote.mtu);
  }
}
