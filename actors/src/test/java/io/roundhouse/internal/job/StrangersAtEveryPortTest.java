package io.roundhouse.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.HostAndPort;
import io.roundhouse.internal.transport.meeting.RendezvousClient;
import io.roundhouse.internal.transport.meeting.RendezvousDialler;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.meeting.Variables;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.TcpSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import io.roundhouse.internal.transport.roster.Card;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.shm.ShmTransport;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A whole job on loopback that meets at a real rendezvous server, among strangers. */
@Timeout(120)
class StrangersAtEveryPortTest {
  private static final int RANKS = 3;
  private static final int TABLE = 2 * RANKS + Handshake.SPARE_CONNECTIONS;
  private static final int MORE_THAN_A_BACKLOG = 4200;
  private static final int OWN_DESCRIPTORS_OF_A_RANK = 50;

  private record Door(int rank, Supplier<StreamSocket> port) {}

  private final JobSecret secret = JobSecret.generate();
  private final RendezvousServer server = RendezvousServer.onLoopback(RANKS, secret);
  private final HostAndPort rendezvous =
      HostAndPort.parse("the server", server.environment(0).get(Variables.RENDEZVOUS));
  private final Strangers strangers = new Strangers();
  private final List<Door> doors = new CopyOnWriteArrayList<>();
  private final Map<Integer, Roundhouse> ranks = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void closeAll() throws Exception {
    strangers.close();
    server.close();
    onEachRank(rank -> Optional.ofNullable(ranks.get(rank)).ifPresent(Roundhouse::close));
    threads.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void theJobStartsConnectsAndGivesRightData(String transport) throws Exception {
    int descriptorsBefore = openDescriptors();
    Supplier<StreamSocket> meeting =
        dialling(InetAddress.ofLiteral(rendezvous.host()), rendezvous.port());
    strangers.litter(meeting, 3 * TABLE);
    strangers.expectRefusal(meeting, Handshake.ofCaller(JobSecret.generate(), 0, Handshake.SERVER));
    strangers.expectRefusal(
        meeting, new Handshake(JobSecret.generate(), 99, 0, true, Handshake.SERVER));

    Config config =
        ConfigFactory.parseString("roundhouse.transports = " + transport)
            .withFallback(ConfigFactory.load());
    onEachRank(
        rank ->
            ranks.put(
                rank,
                ScopedValue.where(Startup.BOOTSTRAP, new LitteredBootstrap(rank))
                    .where(RailSurvey.TRANSPORTS, List.of(new ShmTransport(), new LitteredTcp()))
                    .call(() -> Roundhouse.start(config))));
    assertThat(doors).hasSize(transport.equals("tcp") ? 2 * RANKS : RANKS);
    for (Door door : doors) {
      strangers.expectRefusal(door.port, Handshake.ofCaller(JobSecret.generate(), 0, door.rank));
      strangers.expectRefusal(door.port, new Handshake(secret, 99, 0, true, door.rank));
    }

    Future<?> more =
        threads.submit(() -> doors.forEach(door -> strangers.litter(door.port, TABLE)));
    onEachRank(rank -> communicate(ranks.get(rank).world()));
    more.get();
    onEachRank(rank -> communicate(ranks.get(rank).world()));
    assertThat(openDescriptors() - descriptorsBefore - strangers.count())
        .isLessThan((doors.size() + 1) * TABLE + RANKS * OWN_DESCRIPTORS_OF_A_RANK);
  }

  private static void communicate(Communicator world) {
    int[] data = IntStream.range(0, 100_000).map(index -> index + world.rank()).toArray();
    world.allreduce(Buffer.of(data), Reduction.SUM).join();
    assertThat(data)
        .isEqualTo(IntStream.range(0, data.length).map(index -> 3 * index + 3).toArray());
  }

  private void onEachRank(Consumer<Integer> action) throws Exception {
    for (Future<?> done :
        IntStream.range(0, RANKS)
            .mapToObj(rank -> threads.submit(() -> action.accept(rank)))
            .toList()) {
      done.get();
    }
  }

  /** Called before the rank accepts anything. All others dial the last rank, so it gets most. */
  private synchronized void litter(int rank, Supplier<StreamSocket> port) {
    doors.add(new Door(rank, port));
    strangers.litter(port, rank == RANKS - 1 ? MORE_THAN_A_BACKLOG : 2 * TABLE);
  }

  private static Supplier<StreamSocket> dialling(InetAddress address, int port) {
    return () -> TcpSocket.dial(new InetSocketAddress(address, port), null);
  }

  private static int openDescriptors() {
    return new File("/proc/self/fd").list().length;
  }

  /** Takes the rank's Unix socket from its card, which goes round second. */
  private final class LitteredBootstrap implements Bootstrap {
    private final Bootstrap real;
    private int rounds;

    LitteredBootstrap(int rank) {
      real =
          new RendezvousClient(
              rank, RANKS, secret, List.of(rendezvous), RendezvousDialler.Host.LAUNCHER);
    }

    @Override
    public List<byte[]> allgather(byte[] card, Duration timeout) {
      if (++rounds == 2) {
        String name = Card.decode(rank(), card).control().socketName();
        litter(rank(), () -> UnixSocket.connect(name));
      }
      return real.allgather(card, timeout);
    }

    @Override
    public int rank() {
      return real.rank();
    }

    @Override
    public int size() {
      return RANKS;
    }

    @Override
    public JobSecret secret() {
      return secret;
    }

    @Override
    public void close() {
      real.close();
    }
  }

  /** Takes the rail's port from the offer of a link that is never connected. */
  private final class LitteredTcp implements Transport {
    private static final int PORT_IN_OFFER = 4;

    private final Transport real = new TcpTransport();

    @Override
    public String name() {
      return real.name();
    }

    @Override
    public Survey survey() {
      return real.survey();
    }

    @Override
    public Device open(List<PortReport> ports, PortOptions options) {
      InetAddress address = options.listen().apply(ports.getFirst()).bind();
      assertThat(address.isLoopbackAddress()).isTrue();
      Device device = real.open(ports, options);
      Link link = device.ports().getFirst().createLink(0, 0);
      litter(options.rank(), dialling(address, link.offer().words().get(PORT_IN_OFFER).intValue()));
      link.close();
      return device;
    }
  }
}
