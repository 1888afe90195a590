package io.roundhouse.internal.call;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.loop.StackRoom;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.transport.CompiledAlone;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A communicator as its callers' threads see it: its ranks and its routines. */
public final class Members {
  public final Job job;
  public final Context context;
  public final Routines routines;
  final Assemblies assemblies = new Assemblies(this);

  private final Group group;
  private final Planner planner;
  private final Placement placement;
  private final AtomicLong seriesMade = new AtomicLong();

  private volatile boolean closed;

  private Members(Job job, Context context, Group group, Planner planner, Placement placement) {
    this.job = job;
    this.context = context;
    this.group = group;
    this.planner = planner;
    this.placement = placement;
    context.onMade(group);
    routines = new Routines(this);
  }

  public static Members world(Job job, Planner planner) {
    return new Members(job, job.world(), job.world().group, planner, job.placement());
  }

  /**
   * The context of a communicator that is about to be made. All its members find the same without a
   * message.
   *
   * @param call the number of the call that makes it, which has yet to send anything
   */
  Context expect(long call, int color, Promise<?> making) {
    Context made = job.expect(group.under(Digest.of(context.id, call, color)));
    making.whenEnded(
        () -> {
          Throwable failure = making.failure();
          if (failure != null) {
            // The call may have succeeded on other ranks, which would wait there for this one.
            job.revoke(
                made,
                "world rank "
                    + group.ownWorldRank()
                    + " could not make the communicator: "
                    + failure.getMessage());
            job.close(made);
          }
        });
    return made;
  }

  /** Some of these members, in a new order. */
  Members derive(String how, Context expected, int[] members) {
    int[] worldRanks = Arrays.stream(members).map(group::worldRank).toArray();
    int rank = placeAmong(members);

    // Keeps the names of a long line of duplicates from growing.
    String name = name().length() <= 60 ? name() : "..." + name().substring(name().length() - 40);
    Group derived = new Group(expected.id, name + "." + how, rank, worldRanks);
    return new Members(job, expected, derived, planner, placement.among(members));
  }

  public Group group() {
    return group;
  }

  public String name() {
    return group.name();
  }

  public int rank() {
    return group.rank();
  }

  public int size() {
    return group.size();
  }

  /** Equal for members that share a host. */
  int hostOf(int member) {
    return placement.hostOfRank().get(member);
  }

  @CompiledAlone
  public <T extends @Nullable Object> Promise<T> start(Run<T> run) {
    requireOpen();
    return submit(run);
  }

  <T extends @Nullable Object> Promise<T> submit(Run<T> run) {
    if (Recorded.operations()) {
      Recording.start(run);
    }
    job.loop.submit(job.runs, run, Math.max(run.input.bytes(), run.output.bytes()));
    return run;
  }

  /** A series that matches on its own. All ranks make theirs in the same order. */
  public Series newSeries() {
    requireOpen();
    return new Series(this, 1 + seriesMade.getAndIncrement() % Series.MOST);
  }

  public Schedule schedule(Shape shape) {
    return planner.plan(shape, group.rank(), placement);
  }

  /** Empty if the call goes by messages whether or not the communicator has a board. */
  Optional<BoardAlgorithms.Schedules> scheduleWithBoard(Shape shape) {
    return job.canHaveBoards
        ? planner.planOnBoard(shape, group.rank(), placement)
        : Optional.empty();
  }

  /** This rank's part in a collective of only these members. */
  Schedule schedule(Shape shape, int[] some) {
    return planner.plan(shape, placeAmong(some), placement.among(some)).among(some);
  }

  private int placeAmong(int[] some) {
    return Arrays.stream(some).boxed().toList().indexOf(group.rank());
  }

  /** Every call begins here, so that what the caller lacks is thrown while nothing has changed. */
  public void requireOpen() {
    StackRoom.require();
    if (closed || job.isClosed()) {
      job.requireOpen();
      throw new IllegalStateException("The communicator " + name() + " is closed");
    }
  }

  public void requireRank(String role, int rank) {
    if (rank < 0 || rank >= group.size()) {
      throw noSuchRank(role, rank);
    }
  }

  /** Refuses a root that is no member. */
  public boolean isRoot(int root) {
    requireRank("root", root);
    return rank() == root;
  }

  public void close() {
    if (context.id == Group.WORLD) {
      throw new IllegalStateException("The world communicator closes with its Roundhouse");
    }
    closed = true;
    routines.clear();
    job.close(context);
  }

  private IllegalArgumentException noSuchRank(String role, int rank) {
    return new IllegalArgumentException(
        "The %s is %d, but %s has the ranks 0 to %d".formatted(role, rank, name(), size() - 1));
  }
}
