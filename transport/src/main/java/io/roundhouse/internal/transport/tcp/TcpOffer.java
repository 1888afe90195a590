package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.InetAddresses;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Where one end of a link listens, and its sizes. */
record TcpOffer(long epoch, int ringBytes, int slotBytes, int slots, InetSocketAddress endpoint) {
  /** The words before the address, which takes one more for each 4 of its bytes. */
  private static final int FIXED_WORDS = 5;

  static TcpOffer from(LinkOffer offer) {
    List<Long> words = offer.words();
    try {
      byte[] address = new byte[Integer.BYTES * (words.size() - FIXED_WORDS)];
      ByteBuffer parts = ByteBuffer.wrap(address);
      words.stream().skip(FIXED_WORDS).forEach(word -> parts.putInt(word.intValue()));
      return new TcpOffer(
          words.get(0),
          words.get(1).intValue(),
          words.get(2).intValue(),
          words.get(3).intValue(),
          new InetSocketAddress(InetAddresses.of(address), words.get(4).intValue()));
    } catch (IllegalArgumentException | NegativeArraySizeException e) {
      throw new TransportException("the other end's offer is not one for TCP: " + words, e);
    }
  }

  LinkOffer toOffer() {
    List<Long> words = new ArrayList<>();
    for (long word : new long[] {epoch, ringBytes, slotBytes, slots, endpoint.getPort()}) {
      words.add(word);
    }
    ByteBuffer parts = ByteBuffer.wrap(endpoint.getAddress().getAddress());
    while (parts.hasRemaining()) {
      words.add((long) parts.getInt());
    }
    return new LinkOffer(words, List.of());
  }

  void requireFits(TcpOffer other, int peer) {
    if (epoch != other.epoch || ringBytes != other.ringBytes || slotBytes != other.slotBytes) {
      throw new TransportException(
          "rank %d offers %s, but this end has %s".formatted(peer, other.terms(), terms()));
    }
  }

  private String terms() {
    return "rings of %d bytes and slots of %d in epoch %d".formatted(ringBytes, slotBytes, epoch);
  }
}
