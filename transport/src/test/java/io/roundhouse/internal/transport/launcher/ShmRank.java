package io.roundhouse.internal.transport.launcher;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.control.ControlInbox;
import io.roundhouse.internal.transport.control.SocketControlPlane;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.shm.ShmTransport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One of two ranks that meet and connect a shared-memory link. As a program, it echoes. */
final class ShmRank implements AutoCloseable {
  final ControlInbox inbox = new ControlInbox();
  final TestPort port;
  final Link link;
  private final SocketControlPlane control;

  ShmRank(Bootstrap bootstrap) throws IOException, InterruptedException {
    int peer = 1 - bootstrap.rank();
    control =
        SocketControlPlane.open(bootstrap.rank(), bootstrap.secret(), List.of(), Duration.ZERO);
    control.start(swapAddresses(bootstrap), inbox);
    ShmTransport shm = new ShmTransport();
    PortOptions options = TestPort.options(bootstrap.rank(), 2, 4096, 4096, 2);
    port = new TestPort(shm, shm.survey().ports().getFirst(), options);
    link = port.port.createLink(peer, 0);

    ByteBuffer words = ByteBuffer.allocate(link.offer().words().size() * Long.BYTES);
    link.offer().words().forEach(words::putLong);
    control.send(peer, words.array(), link.offer().descriptors());
    connect(inbox.nextMessage());
    control.send(peer, new byte[0], List.of());
    inbox.nextMessage();
  }

  /** Answers each frame with a chunk in slot 0, until it is killed or left alone for a minute. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (Bootstrap bootstrap = Bootstraps.fromEnvironment(System.getenv(), TestPort.SETTINGS);
        ShmRank rank = new ShmRank(bootstrap)) {
      while (rank.awaitEvent()) {
        for (TestPort.Frame frame : rank.port.frames) {
          Slot slot = rank.link.claimChunk(0);
          MemorySegment.copy(frame.bytes(), 0, slot.memory(), JAVA_BYTE, 0, frame.length());
          rank.link.release(frame.position());
          rank.link.postChunk(slot, 0, frame.length());
        }
        rank.port.frames.clear();
      }
    }
  }

  /** Sleeps until the port reports something, and returns whether it did in time. */
  boolean awaitEvent() {
    while (true) {
      port.port.arm();
      boolean reported = port.poll() > 0;
      boolean woken = reported || port.wakesWithin(60_000);
      port.port.disarm();
      if (reported || !woken) {
        return reported;
      }
    }
  }

  @Override
  public void close() {
    control.close();
    port.close();
  }

  private List<ControlAddress> swapAddresses(Bootstrap bootstrap) throws IOException {
    ByteArrayOutputStream own = new ByteArrayOutputStream();
    control.address().writeTo(new DataOutputStream(own));
    List<ControlAddress> addresses = new ArrayList<>();
    for (byte[] card : bootstrap.allgather(own.toByteArray(), Duration.ofMinutes(1))) {
      addresses.add(ControlAddress.readFrom(new DataInputStream(new ByteArrayInputStream(card))));
    }
    return addresses;
  }

  private void connect(ControlInbox.Message offer) {
    List<Long> words = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(offer.bytes); bytes.hasRemaining(); ) {
      words.add(bytes.getLong());
    }
    link.connect(new LinkOffer(words, offer.descriptors));
    offer.descriptors.forEach(Descriptors::close);
  }
}
