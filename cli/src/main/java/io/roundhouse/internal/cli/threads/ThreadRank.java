package io.roundhouse.internal.cli.threads;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.Residence;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.launcher.JvmRanks;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Variables;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank that is a thread, with what a process would have for itself. */
public final class ThreadRank extends Residence {
  private static final InheritableThreadLocal<@Nullable ThreadRank> OF_THREAD =
      new InheritableThreadLocal<>();
  private static final StackWalker STACK =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

  /** It stands in for the threads that work for no rank. */
  private static volatile @Nullable ThreadRank first;

  /** The engine's threads inherit no thread-local, but they do their group. */
  private final class Threads extends ThreadGroup {
    Threads() {
      super("rank-" + rank);
    }

    ThreadRank owner() {
      return ThreadRank.this;
    }
  }

  final int rank;
  final Map<String, String> environment;
  final ShutdownHooks hooks = new ShutdownHooks();
  volatile PrintStream out;
  volatile PrintStream err;
  volatile InputStream in;
  volatile Thread.@Nullable UncaughtExceptionHandler handler;

  private final JvmRanks jvm;
  private final HeapSettling heap;
  private final List<PrintStream> ownStreams;
  private final Consumer<Ending> onEnded;
  private final Threads threads;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final AtomicBoolean isEnding = new AtomicBoolean();
  private volatile boolean hasEnded;

  ThreadRank(
      int rank,
      JvmRanks jvm,
      HeapSettling heap,
      PrintStream out,
      PrintStream err,
      Consumer<Ending> onEnded) {
    this.rank = rank;
    this.jvm = jvm;
    this.heap = heap;
    this.out = out;
    this.err = err;
    this.onEnded = onEnded;
    in = rank == 0 ? System.in : InputStream.nullInputStream();
    ownStreams = List.of(out, err);
    threads = new Threads();
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.replace(Variables.RANK, Integer.toString(rank));
    variables.replace(Variables.SIZE, Integer.toString(jvm.size));
    environment = Collections.unmodifiableMap(variables);
    if (rank == jvm.ranks.getFirst()) {
      first = this;
    }
  }

  /** Whether this JVM's ranks are threads. */
  public static boolean areInUse() {
    return first != null;
  }

  /** A pool that all ranks share works for the one whose code it is running. */
  public static ThreadRank ofCaller() {
    ThreadRank rank = OF_THREAD.get();
    if (rank == null) {
      rank =
          STACK
              .walk(
                  frames ->
                      frames
                          .map(frame -> frame.getDeclaringClass().getClassLoader())
                          .filter(RankLoader.class::isInstance)
                          .findFirst())
              .map(loader -> ((RankLoader) loader).rank)
              .orElse(null);
    }
    if (rank == null && Thread.currentThread().getThreadGroup() instanceof Threads group) {
      rank = group.owner();
    }
    return rank != null ? rank : Objects.requireNonNull(first);
  }

  @Override
  public Bootstrap bootstrap(Settings settings) {
    return jvm.join(rank, System.getenv(), settings);
  }

  @Override
  public void onStarted(Job job) {
    jobs.removeIf(Job::hasEnded);
    jobs.add(job);
    heap.onRankStarted();
  }

  /**
   * Ends the rank at once, and never returns. The reason, unless it is empty, goes into the report.
   */
  public void fail(int exitCode, String reason) {
    endAndBlock(new Ending(rank, exitCode, reason), false);
  }

  /** As {@link System#exit} does for a process. */
  public void exit(int exitCode) {
    endAndBlock(new Ending(rank, exitCode, ""), true);
  }

  void start(Runnable program) {
    Thread main =
        Thread.ofPlatform()
            .group(threads)
            .name("rank-" + rank)
            .unstarted(
                () -> {
                  OF_THREAD.set(this);
                  program.run();
                });
    main.setContextClassLoader(new RankLoader(this));
    main.start();
    Thread.ofPlatform().name("roundhouse-end-" + rank).start(this::endAfterItsThreads);
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Whatever its threads write from now on is dropped. */
  void closeOutput() {
    ownStreams.forEach(PrintStream::close);
  }

  void onUncaught(Thread thread, Throwable thrown) {
    Thread.UncaughtExceptionHandler own = handler;
    if (own != null) {
      own.uncaughtException(thread, thrown);
      return;
    }
    err.print("Exception in thread \"" + thread.getName() + "\" ");
    thrown.printStackTrace(err);
    if (thrown instanceof UnsatisfiedLinkError
        && String.valueOf(thrown.getMessage()).contains("another classloader")) {
      err.println(
          "Ranks that share a JVM cannot each load one native library. Run them as processes, without --ranks-per-jvm.");
    }
  }

  private void endAfterItsThreads() {
    for (Thread busy; (busy = anyThreadButDaemons()) != null; ) {
      Uninterruptibly.await(busy::join);
    }
    end(new Ending(rank, 0, ""), true);
  }

  private @Nullable Thread anyThreadButDaemons() {
    Thread[] found = new Thread[1];
    int count;
    while ((count = threads.enumerate(found)) == found.length) {
      found = new Thread[4 * count];
    }
    return Arrays.stream(found, 0, count)
        .filter(thread -> !thread.isDaemon())
        .findAny()
        .orElse(null);
  }

  private void endAndBlock(Ending ending, boolean delivers) {
    end(ending, delivers);
    while (true) {
      var _ = Thread.interrupted();
      LockSupport.park(this);
    }
  }

  /** The report comes before the peers can notice, so that it names the cause and not its echo. */
  private void end(Ending ending, boolean delivers) {
    if (isEnding.getAndSet(true)) {
      return;
    }
    try {
      hooks.run();
      if (delivers) {
        jobs.forEach(Job::awaitLateSends);
      }
      closeOutput();
    } finally {
      hasEnded = true;
      onEnded.accept(ending);
      jobs.forEach(Job::vanish);
      jvm.onExited(rank);
    }
  }
}
