package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.wire.Fault;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** What a communicator is made of: its ranks, its cached schedules and its numbering of calls. */
final class Members {
  private static final int MOST_CACHED_SCHEDULES = 256;

  private final Job job;
  private final Group group;
  private final Planner planner;
  private final Placement placement;
  private final Series calls;
  private final AtomicLong seriesMade = new AtomicLong();
  private final Map<Object, Script> schedules = new ConcurrentHashMap<>();
  private final Map<Long, Long> assemblies = new ConcurrentHashMap<>();
  private final Function<Shape, Schedule> planning;
  private volatile boolean closed;

  private Members(Job job, Group group, Planner planner, Placement placement) {
    this.job = job;
    this.group = group;
    this.planner = planner;
    this.placement = placement;
    calls = new Series(this, 0, job.firstSequence());
    planning = shape -> planner.plan(shape, group.rank(), placement);
    job.onOpened(group);
  }

  static Members world(Job job, Planner planner) {
    return new Members(job, job.world(), planner, job.placement());
  }

  /**
   * The context of a communicator that is about to be made. All its members find the same without a
   * message.
   *
   * @param call the number of the call that makes it, which has yet to start
   */
  long expect(long call, int color, Promise<?> made) {
    long context = Digest.of(group.context(), call, color);
    job.expect(context);
    made.whenEnded(
        () -> {
          Throwable failure = made.failure();
          if (failure != null) {
            // The call may have succeeded on other ranks, which would wait there for this one.
            job.revoke(
                group.under(context),
                Fault.of(
                    Fault.Kind.REVOKED,
                    "world rank "
                        + group.ownWorldRank()
                        + " could not make the communicator: "
                        + failure.getMessage()));
            job.onClosed(context);
          }
        });
    return context;
  }

  /** Some of these members, in a new order. */
  Members derive(String how, long context, int[] members) {
    int[] worldRanks = Arrays.stream(members).map(group::worldRank).toArray();
    int rank = Arrays.stream(members).boxed().toList().indexOf(group.rank());
    int[] hosts = Arrays.stream(members).map(placement.hostOfRank()::get).toArray();
    Group derived = new Group(context, shortened(group.name()) + "." + how, rank, worldRanks);
    return new Members(
        job, derived, planner, Placement.of(hosts).withRemoteMemory(placement.remoteMemory()));
  }

  Job job() {
    return job;
  }

  Group group() {
    return group;
  }

  int rank() {
    return group.rank();
  }

  int size() {
    return group.size();
  }

  /** Equal for members that share a host. */
  int hostOf(int member) {
    return placement.hostOfRank().get(member);
  }

  /** The ordinary collective calls. */
  Series calls() {
    return calls;
  }

  /** A series that matches on its own. All ranks make theirs in the same order. */
  Series newSeries() {
    requireOpen();
    return new Series(this, 1 + seriesMade.getAndIncrement() % Series.MOST, job.firstSequence());
  }

  /** Counts the calls of {@link Communicator#among} whose arguments have this digest. */
  long countAssembly(long arguments) {
    return assemblies.merge(arguments, 1L, Long::sum);
  }

  Script script(Shape shape) {
    return script(shape, planning);
  }

  Script scriptWithoutEmptyTransfers(Shape shape) {
    record Sparse(Shape shape) {}
    return script(new Sparse(shape), _ -> planning.apply(shape).withoutEmptyTransfers());
  }

  /** For a shape that will hardly come again, and would only push others out of the cache. */
  Script uncachedScript(Shape shape) {
    return new Script(planning.apply(shape));
  }

  <K> Script script(K key, Function<K, Schedule> builder) {
    Script script = schedules.get(key);
    if (script == null) {
      script = new Script(builder.apply(key));
      if (schedules.size() >= MOST_CACHED_SCHEDULES) {
        schedules.clear();
      }
      schedules.put(key, script);
    }
    return script;
  }

  void requireOpen() {
    job.requireOpen();
    if (closed) {
      throw new IllegalStateException("The communicator " + group.name() + " is closed");
    }
  }

  void requireRank(String role, int rank) {
    if (rank < 0 || rank >= group.size()) {
      throw new IllegalArgumentException(
          "The %s is %d, but %s has the ranks 0 to %d"
              .formatted(role, rank, group.name(), group.size() - 1));
    }
  }

  void close() {
    if (group.context() == Group.WORLD) {
      throw new IllegalStateException("The world communicator closes with its Roundhouse");
    }
    closed = true;
    schedules.clear();
    job.onClosed(group.context());
  }

  /** Keeps the names of a long line of duplicates from growing. */
  private static String shortened(String name) {
    return name.length() <= 60 ? name : "..." + name.substring(name.length() - 40);
  }
}
