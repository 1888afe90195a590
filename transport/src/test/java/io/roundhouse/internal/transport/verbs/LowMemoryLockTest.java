package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.TransportFixture;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs an RDMA port. Root is exempt from the limit, so the lab's script gives up CAP_IPC_LOCK. */
@Tag("lab")
class LowMemoryLockTest extends TransportFixture {
  private final OptionalLong usual = MemoryLockLimit.bytes();

  @Override
  protected Transport transport() {
    return new VerbsTransport();
  }

  @AfterEach
  void restoreLimit() throws Exception {
    limit(usual.isPresent() ? Long.toString(usual.getAsLong()) : "unlimited");
  }

  private static void limitKibibytes(long kibibytes) throws Exception {
    limit(Long.toString(kibibytes * 1024));
  }

  private static void limit(String soft) throws Exception {
    Commands.run("prlimit", "--pid=" + ProcessHandle.current().pid(), "--memlock=" + soft + ":");
  }

  private static PortOptions defaults(int rank, int ranks) {
    return TestPort.options(rank, ranks, 64 << 10, 128 << 10, 32).withPortsInProcess(2);
  }

  private static MemorySegment mebibyte() {
    return Arena.ofAuto().allocate(1 << 20, 4096);
  }

  @Test
  void twoPortsRegisterAMebibyteEachAndStillLinkToAllRanks() throws Exception {
    limitKibibytes(8192);
    TestPort a = open(defaults(0, 4));
    TestPort b = open(defaults(1, 4));
    assertThat(a.port.receiveSlots().size()).isEqualTo(5);
    Registration first = a.device.register(mebibyte());
    b.device.register(mebibyte());
    assertThatThrownBy(() -> a.device.register(mebibyte()))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("needs 1024 KiB", "is 8192 KiB", "ulimit -l unlimited");
    for (TestPort port : List.of(a, b)) {
      port.port.createLink(2, 0);
      port.port.createLink(3, 0);
    }
    send(connect(a, b, 0).near(), payload(0, 8));
    assertThat(nextFrame(b).bytes()).isEqualTo(payload(0, 8));
    first.close();
    assertThat(a.device.register(mebibyte())).isNotNull();
  }

  @Test
  void endsWithDifferentSlotCountsCarryChunks() throws Exception {
    limitKibibytes(8192);
    TestPort small = open(defaults(0, 4));
    limitKibibytes(32768);
    TestPort large = open(defaults(1, 4));
    Pair pair = connect(small, large, 0);
    byte[] chunk = payload(0, 128 << 10);
    sendChunk(pair.near(), 31, chunk);
    expectChunk(large, pair.far(), 31, chunk);
    sendChunk(pair.far(), 3, chunk);
    expectChunk(small, pair.near(), 3, chunk);
  }

  @Test
  void aJobOfManyRanksOpensAndTheLinkTooManyExplainsItself() throws Exception {
    limitKibibytes(8192);
    TestPort port = open(defaults(0, 64));
    assertThat(port.port.receiveSlots().size()).isEqualTo(2);
    Link first = port.port.createLink(1, 0);
    assertThat(first.peer()).isOne();
    assertThatThrownBy(
            () -> {
              for (int peer = 2; peer < 64; peer++) {
                port.port.createLink(peer, 0);
              }
            })
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("cannot create a link", "is 8192 KiB", "ulimit -l unlimited");
  }

  @Test
  void refusesToOpenWithoutRoomForTwoSlots() throws Exception {
    limitKibibytes(64);
    assertThatThrownBy(() -> open(defaults(0, 4)))
        .isInstanceOf(TransportException.class)
        .hasMessageContainingAll("is 64 KiB", "at least 1536 KiB", "ulimit -l unlimited");
  }
}
