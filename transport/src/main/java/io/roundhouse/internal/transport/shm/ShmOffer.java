package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import java.util.List;

/** What one end of a link tells the other: its port's descriptors, and where to write. */
record ShmOffer(long epoch, Layout layout, long linkAreaOffset, int memoryFile, int doorbell) {
  private static final int WORDS = 5;
  private static final int DESCRIPTORS = 2;

  static ShmOffer decode(LinkOffer offer) {
    List<Long> words = offer.words();
    List<Integer> descriptors = offer.descriptors();
    if (words.size() != WORDS || descriptors.size() != DESCRIPTORS) {
      throw new TransportException(
          "not a shared-memory offer: it has %d words and %d descriptors instead of %d and %d"
              .formatted(words.size(), descriptors.size(), WORDS, DESCRIPTORS));
    }
    Layout layout =
        new Layout(words.get(1).intValue(), words.get(2).intValue(), words.get(3).intValue());
    return new ShmOffer(words.get(0), layout, words.get(4), descriptors.get(0), descriptors.get(1));
  }

  LinkOffer encode() {
    return new LinkOffer(
        List.of(
            epoch,
            (long) layout.ringBytes(),
            (long) layout.slotBytes(),
            (long) layout.slots(),
            linkAreaOffset),
        List.of(memoryFile, doorbell));
  }

  void requireFits(ShmOffer remote, int peer) {
    Layout.requireSame("link epoch", epoch, remote.epoch, peer);
    layout.requireFits(remote.layout, peer);
  }
}
