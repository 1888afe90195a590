package io.roundhouse.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Rail;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two more Soft-RoCE devices at the ends of a veth pair, between which packets can be dropped. */
@Tag("lab")
@Tag("guest")
class SoftRoceFabricTest {
  private static final Duration ARP_DROPPED = Duration.ofSeconds(5);

  private interface Program {
    void run(Roundhouse job) throws Exception;
  }

  @BeforeEach
  void makeFabric() throws Exception {
    shell(
        """
        ip link add wire2 type veth peer name wire3
        for end in 2 3; do
          echo 1 >/proc/sys/net/ipv4/conf/wire$end/accept_local
          ip address add 203.0.113.$end/24 dev wire$end
          ip link set wire$end up
          tc qdisc add dev wire$end ingress
        done
        for end in 2 3; do
          rdma link add rxe$end type rxe netdev wire$end
          until ibv_devinfo -v -d rxe$end | grep -q 203.0.113.$end; do sleep 0.1; done
        done
        """);
  }

  @AfterEach
  void removeFabric() throws Exception {
    shell("rdma link delete rxe2; rdma link delete rxe3; ip link delete wire2");
  }

  @Test
  void aPeerWhoseArpIsDroppedIsReachedInTheEndAndOtherTrafficGoesOn() throws Exception {
    drop("protocol arp u32 match u32 0 0");

    run(
        3,
        "verbs",
        job -> {
          Communicator world = job.world();
          if (world.rank() == 2) {
            assertThat(world.receive(0, 0).join().ints()).containsExactly(7);
          } else if (world.rank() == 1) {
            while (world.receive(0, Communicator.ANY_TAG).join().status().tag() == 0) {}
          } else {
            world.sendSynchronous(Buffer.empty(), 1, 0).join();
            Request<Void> late = world.sendSynchronous(Buffer.of(new int[] {7}), 2, 0);
            int messages = 0;
            for (long start = System.nanoTime();
                System.nanoTime() - start < ARP_DROPPED.toNanos();
                messages++) {
              world.sendSynchronous(Buffer.empty(), 1, 0).join();
            }
            System.out.println(messages + " messages went to another rank while ARP was dropped");
            assertThat(late.isDone()).isFalse();
            shell("tc filter delete dev wire2 ingress; tc filter delete dev wire3 ingress");
            late.join();
            world.send(Buffer.empty(), 1, 1).join();
          }
        });
  }

  @Test
  void withItsUdpPortFilteredAJobUsesTcpOrFailsWithTheCause() throws Exception {
    drop("protocol ip u32 match ip dport 4791 0xffff");
    Program sum =
        job -> {
          int[] ones = IntStream.generate(() -> 1).limit(50_000).toArray();
          job.world().allreduce(Buffer.of(ones), Reduction.SUM).join();
          assertThat(ones).containsOnly(2);
          assertThat(job.rails()).extracting(Rail::transport).contains("tcp");
        };

    PrintStream errors = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      run(2, "[verbs, tcp]", sum);
    } finally {
      System.setErr(errors);
      errors.print(log.toString(UTF_8));
    }

    assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("WARN")))
        .singleElement()
        .asString()
        .contains("use tcp, because no verbs link came up", "does not answer");
    assertThatThrownBy(() -> run(2, "verbs", sum))
        .hasMessageContainingAll("cannot be reached", "the peer does not answer");
  }

  private static void drop(String packets) throws Exception {
    shell(
        "for end in 2 3; do tc filter add dev wire$end ingress "
            + packets
            + " action drop; done; ip neighbour flush all");
  }

  /** The last rank is at the far end of the wire. */
  private static void run(int ranks, String transports, Program program) throws Exception {
    List<Callable<Object>> all = new ArrayList<>();
    for (Bootstrap bootstrap : Bootstraps.inProcess(ranks)) {
      Config config =
          ConfigFactory.parseString(
              "roundhouse { transports = %s, rails.include = rxe%d }"
                  .formatted(transports, bootstrap.rank() == ranks - 1 ? 3 : 2));
      all.add(
          () -> {
            try (Roundhouse job =
                ScopedValue.where(Startup.BOOTSTRAP, bootstrap)
                    .call(() -> Roundhouse.start(config))) {
              program.run(job);
            }
            return null;
          });
    }
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Object> rank : threads.invokeAll(all, 3, TimeUnit.MINUTES)) {
        rank.get();
      }
    }
  }

  private static void shell(String commands) throws Exception {
    assertThat(new ProcessBuilder("bash", "-ec", commands).inheritIO().start().waitFor())
        .as(commands)
        .isZero();
  }
}
