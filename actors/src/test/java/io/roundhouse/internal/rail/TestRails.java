package io.roundhouse.internal.rail;

import akka.actor.testkit.typed.javadsl.TestInbox;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.ElementType;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.route.Health;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transport.roster.RailPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.CachedNanoClock;

/** One rank's network rails, with inboxes for their actors. Rail {@code i} weighs {@code i + 1}. */
public final class TestRails {
  public static final int CHUNK = 4096;
  public static final Duration SILENCE = Duration.ofMillis(800);
  private static final int MAX_FRAME_BYTES = 2048;
  private static final String SMALL =
      "messages.eager-limit = 1KiB, pipeline { first-chunk = 4KiB, largest-chunk = 4KiB, window = 2, port-window = 12KiB }";

  public final CachedNanoClock clock = new CachedNanoClock();
  public final Settings settings;
  public final Topology topology;
  public final List<RailContext> contexts = new ArrayList<>();
  public final Context world;
  private final List<TestInbox<RailActor.Command>> rails = new ArrayList<>();
  private final List<TestInbox<CopyActor.Command>> copies = new ArrayList<>();

  public TestRails(int rank, int ranks, int count, String overrides) {
    settings = settings(overrides);
    world = new Context(Group.world(rank, ranks), new Requests(null), null, 0);
    world.onMade(world.group);
    List<RailRules.Traits> traits = new ArrayList<>();
    List<RailPair> pairs = new ArrayList<>();
    BitSet all = new BitSet();
    for (int rail = 0; rail < count; rail++) {
      rails.add(TestInbox.create());
      copies.add(TestInbox.create());
      contexts.add(
          new RailContext(
              rail,
              rank,
              null,
              ranks,
              1 << 16,
              MAX_FRAME_BYTES,
              true,
              () -> true,
              null,
              null,
              rails.getLast().getRef(),
              copies.getLast().getRef(),
              null,
              null,
              null,
              null,
              null));
      traits.add(
          new RailRules.Traits(
              "test",
              "rail" + rail,
              false,
              false,
              rail + 1,
              settings.messages().on("test", ranks),
              settings.pipeline().largestChunk(),
              SILENCE,
              new Counters()));
      pairs.add(new RailPair(rail, rail, false));
      all.set(rail);
    }
    RailRules rules =
        new RailRules(
            traits,
            List.of(new RailRules.Rule(Long.MAX_VALUE, all, settings.rails().policy())),
            rank);
    topology = new Topology(rank, Collections.nCopies(ranks, pairs), rules, MAX_FRAME_BYTES, 0);
  }

  public static Settings settings(String overrides) {
    return SettingsReader.read(
        ConfigFactory.parseString(overrides)
            .withFallback(ConfigFactory.parseString(SMALL))
            .atKey("roundhouse"));
  }

  public Lane lane(int rail, int peer, long epoch) {
    return new Lane(new TestLink(peer, epoch), contexts.get(rail));
  }

  /** A peer whose links are all up. */
  public Peer peer(int rank) {
    Peer peer = new Peers(settings, topology, contexts, clock).getUnlinked(rank);
    for (int rail = 0; rail < contexts.size(); rail++) {
      new Health(topology.rank(), settings, clock).onLinkUp(peer.routes, lane(rail, rank, 0));
    }
    return peer;
  }

  public static TestLink link(Peer peer, int rail) {
    return (TestLink) peer.routes.on(rail).lane().link;
  }

  /** What a rail's actor has been told since the last call. */
  public List<RailActor.Command> toldRail(int rail) {
    return rails.get(rail).getAllReceived();
  }

  public List<CopyActor.Command> toldCopy(int rail) {
    return copies.get(rail).getAllReceived();
  }

  /** The chunks among {@link #toldRail}. */
  public List<Pull> asked(int rail) {
    return toldRail(rail).stream()
        .flatMap(
            it -> it instanceof RailActor.Ask(List<Pull> pulls) ? pulls.stream() : Stream.empty())
        .toList();
  }

  public static Span bytes(int count) {
    return Contiguous.allocate(ElementType.BYTE, count);
  }
}
