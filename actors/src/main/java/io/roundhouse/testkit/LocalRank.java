package io.roundhouse.testkit;

import static java.util.Objects.requireNonNull;

import io.roundhouse.Request;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.wire.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank of a {@link LocalCluster}, as its own threads know it. */
final class LocalRank {
  private static final InheritableThreadLocal<@Nullable LocalRank> CURRENT =
      new InheritableThreadLocal<>();

  private static final class Crash extends Error {
    private static final long serialVersionUID = 1L;

    Crash() {
      super("LocalCluster.crash() has ended this rank", null, false, false);
    }
  }

  private volatile @Nullable Job job;
  private volatile @Nullable Thread main;
  private volatile boolean hasCrashed;

  static LocalRank ofCaller() {
    LocalRank rank = CURRENT.get();
    if (rank == null) {
      throw new IllegalStateException("Only a thread of a LocalCluster's rank can crash it");
    }
    return rank;
  }

  /** On the rank's own thread, before it starts any other. */
  void enter() {
    main = Thread.currentThread();
    CURRENT.set(this);
  }

  void onStart(Job started) {
    job = started;
  }

  boolean hasCrashed() {
    return hasCrashed;
  }

  void crash() {
    hasCrashed = true;
    Job own = requireNonNull(job);
    own.fail(Fault.of(Fault.Kind.OTHER, "LocalCluster.crash() was called"));
    // Whatever catches the error must not be heard by the others any more.
    if (!own.loop.isOwner()) {
      Request.any(List.of(new Promise<Void>(own.requests))).join();
    }
    if (!Thread.currentThread().equals(main)) {
      requireNonNull(main).interrupt();
    }
    throw new Crash();
  }
}
