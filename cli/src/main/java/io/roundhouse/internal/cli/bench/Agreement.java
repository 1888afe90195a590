package io.roundhouse.internal.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.transport.TransportException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One attempt to open something on every rank, which succeeds on all of them or fails on all. */
final class Agreement {
  private static final byte WELL = 0;
  private static final byte FAILED = 1;

  private final Communicator world;

  Agreement(Communicator world) {
    this.world = world;
  }

  /** Collective. The opener may call {@link #allgather}, equally often on every rank. */
  <T> T open(Supplier<T> opener, Consumer<T> closer) {
    T opened;
    try {
      opened = opener.get();
    } catch (RoundhouseException | TransportException e) {
      // This meets whichever exchange the others have reached.
      byte[] reason = String.valueOf(e.getMessage()).getBytes(UTF_8);
      throw failure(exchange(FAILED, reason)).orElseThrow();
    }
    try {
      var _ = allgather(new byte[0]);
      return opened;
    } catch (UnavailableException e) {
      closer.accept(opened);
      throw e;
    }
  }

  /** Returns every rank's bytes, or throws if a rank has given up. */
  List<byte[]> allgather(byte[] mine) {
    List<byte[]> messages = exchange(WELL, mine);
    Optional<UnavailableException> failure = failure(messages);
    if (failure.isPresent()) {
      throw failure.get();
    }
    return messages.stream().map(Agreement::payload).toList();
  }

  private static Optional<UnavailableException> failure(List<byte[]> messages) {
    return IntStream.range(0, messages.size())
        .filter(rank -> messages.get(rank)[0] == FAILED)
        .mapToObj(
            rank -> new UnavailableException(rank, new String(payload(messages.get(rank)), UTF_8)))
        .findFirst();
  }

  private static byte[] payload(byte[] message) {
    return Arrays.copyOfRange(message, 1, message.length);
  }

  private List<byte[]> exchange(byte state, byte[] payload) {
    byte[] mine = ByteBuffer.allocate(1 + payload.length).put(state).put(payload).array();
    long[] lengths = new long[world.size()];
    world.allgather(Buffer.of(new long[] {mine.length}), Buffer.of(lengths)).join();
    byte[] all = new byte[Math.toIntExact(Arrays.stream(lengths).sum())];
    world.allgatherv(Buffer.of(mine), Buffer.of(all), lengths).join();
    List<byte[]> messages = new ArrayList<>();
    int start = 0;
    for (long length : lengths) {
      messages.add(Arrays.copyOfRange(all, start, start + (int) length));
      start += (int) length;
    }
    return messages;
  }
}
