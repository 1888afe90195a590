package io.roundhouse.toolkit;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.Status;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Tasks on their way to a worker, or what has become of them on their way back. */
final class Parcel {
  static final int TO_WORKER = 0;
  static final int TO_MASTER = 1;

  /** A pool's waits are no stalls, so they end before the watchdog would report them. */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  /** It takes the place of the job's deadline, which must not lose a parcel. */
  static final Duration FOR_EVER = Duration.ofDays(10_000);

  private static final int FULL_BYTES = 1 << 20;
  private static final int ITEM_HEADER_BYTES = Long.BYTES + Byte.BYTES + Integer.BYTES;
  private static final Kind[] KINDS = Kind.values();

  enum Kind {
    TASK,
    /** A task whose worker says when it begins, since it has been on one that died. */
    SUSPECT,
    BEGUN,
    RESULT,
    /** Its bytes are a stack trace. */
    THROWN,
    NOT_BEGUN
  }

  @SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares it.
  record Item(long id, Kind kind, byte[] bytes) {
    Item as(Kind news) {
      return new Item(id, news, new byte[0]);
    }
  }

  final List<Item> items = new ArrayList<>();

  /** How long its tasks have run. */
  long nanos;

  private long bytes = Long.BYTES;

  /** For a message that a probe has found. Unlike a receive that allocates, it has no limit. */
  static Parcel receive(Communicator ranks, Status found) {
    ByteBuffer message = ByteBuffer.allocate((int) found.count());
    ranks.receive(Buffer.of(message), found.source(), found.tag()).orTimeout(FOR_EVER).join();
    Parcel parcel = new Parcel();
    parcel.nanos = message.getLong();
    while (message.hasRemaining()) {
      Item item = new Item(message.getLong(), KINDS[message.get()], new byte[message.getInt()]);
      message.get(item.bytes);
      parcel.add(item);
    }
    return parcel;
  }

  void add(Item item) {
    items.add(item);
    bytes += ITEM_HEADER_BYTES + item.bytes.length;
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  Request<Void> send(Communicator ranks, int destination, int tag) {
    return ranks.send(packed(), destination, tag).orTimeout(FOR_EVER);
  }

  /** Returns only once rank 0 has it. */
  void deliver(Communicator ranks) {
    ranks.sendSynchronous(packed(), Master.RANK, TO_MASTER).orTimeout(FOR_EVER).join();
  }

  private Buffer packed() {
    ByteBuffer message = ByteBuffer.allocate(Math.toIntExact(bytes)).putLong(nanos);
    for (Item item : items) {
      message
          .putLong(item.id)
          .put((byte) item.kind.ordinal())
          .putInt(item.bytes.length)
          .put(item.bytes);
    }
    return Buffer.of(message.array());
  }
}
