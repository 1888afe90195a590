package io.roundhouse.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands a pool's tasks to the workers, of which rank 0 is one, and takes in what becomes of them. A
 * thread gets one long task at a time, or as many short ones as it runs in {@link #AHEAD_NANOS}.
 */
final class Master<T, R> {
  static final int RANK = 0;
  static final long AHEAD_NANOS = 10_000_000;
  private static final int MOST_AHEAD = 4096;
  private static final System.Logger LOG = System.getLogger(TaskPool.class.getName());

  /**
   * @param diedOn the worker that died while it held this task, if one has. It is then a suspect,
   *     and runs with nothing queued behind it, so that a second death has no innocent victims.
   */
  private record Task<T, R>(Assignment<T, R> of, int index, @Nullable Integer diedOn) {}

  /** What the master knows of a worker. */
  private final class Post {
    final int rank;
    final int threads;
    final Map<Long, Task<T, R>> held = new LinkedHashMap<>();
    int suspects;
    final Set<Long> begunSuspects = new HashSet<>();

    /** Whether it has handed tasks back, and ended none since. */
    boolean isStuck;

    Post(int rank, int threads) {
      this.rank = rank;
      this.threads = threads;
    }

    boolean hasIdleThread() {
      return held.size() < threads;
    }
  }

  private final Communicator ranks;
  private final Codec<T> taskCodec;
  private final Codec<R> resultCodec;
  private final Progress progress = new Progress();
  private final List<Post> posts = new ArrayList<>();
  private final SequencedSet<Post> asking = new LinkedHashSet<>();

  /** Those with tasks that have never been handed out. Cancelled ones are dropped at the head. */
  private final ArrayDeque<Assignment<T, R>> fresh = new ArrayDeque<>();

  private final ArrayDeque<Task<T, R>> returned = new ArrayDeque<>();
  private final ArrayDeque<Task<T, R>> suspects = new ArrayDeque<>();
  private int deaths;
  private long freshTasks;
  private long heldTasks;
  private long lastId;
  private double nanosPerTask = AHEAD_NANOS;
  private boolean isClosing;
  private @Nullable RuntimeException failure;

  Master(Communicator ranks, int[] threads, Codec<T> taskCodec, Codec<R> resultCodec) {
    this.ranks = ranks;
    this.taskCodec = taskCodec;
    this.resultCodec = resultCodec;
    for (int rank = 0; rank < threads.length; rank++) {
      posts.add(new Post(rank, threads[rank]));
    }
    // Rank 0 has the most to do besides.
    asking.addAll(posts);
    asking.addLast(posts.get(RANK));
  }

  synchronized void add(Assignment<T, R> assignment) {
    if (isClosing) {
      throw new IllegalStateException("The pool is closed");
    } else if (failure != null) {
      assignment.abandon(failure);
    } else if (assignment.size == 0) {
      assignment.onEnded(0);
    } else {
      fresh.addLast(assignment);
      freshTasks += assignment.size;
      progress.watch(assignment);
      handOut();
    }
  }

  synchronized void cancel(Assignment<T, R> assignment) {
    assignment.isUnwanted = true;
    int first = assignment.handedOut;
    if (failure == null && first < assignment.size) {
      assignment.handedOut = assignment.size;
      freshTasks -= assignment.size - first;
      assignment.onWithdrawn(first, assignment.size - first);
    }
    List<Task<T, R>> back = returned.stream().filter(task -> task.of.equals(assignment)).toList();
    returned.removeIf(task -> task.of.equals(assignment));
    back.forEach(task -> assignment.onWithdrawn(task.index, 1));
  }

  /** The empty parcel wakes the {@link MasterLoop}. */
  synchronized void close() {
    if (!isClosing && failure == null) {
      var _ = new Parcel().send(ranks, RANK, Parcel.TO_MASTER);
    }
    isClosing = true;
  }

  synchronized boolean isFinished() {
    progress.show();
    return isClosing && heldTasks + waiting() + suspects.size() == 0;
  }

  synchronized void onParcel(int worker, Parcel parcel) {
    Post post = posts.get(worker);
    int ran = 0;
    for (Parcel.Item item : parcel.items) {
      if (item.kind() == Parcel.Kind.BEGUN) {
        post.begunSuspects.add(item.id());
        continue;
      }
      // A worker that was given up may still be heard, but its tasks have gone to others.
      Task<T, R> task = post.held.remove(item.id());
      if (task != null) {
        heldTasks--;
        post.begunSuspects.remove(item.id());
        post.suspects -= task.diedOn == null ? 0 : 1;
        post.isStuck = item.kind() == Parcel.Kind.NOT_BEGUN;
        ran += post.isStuck ? 0 : 1;
        onOutcome(post, task, item);
      }
    }
    if (ran > 0) {
      nanosPerTask = (nanosPerTask + (double) parcel.nanos / ran) / 2;
    }
    if (!ranks.failedRanks().contains(post.rank)) {
      asking.add(post);
    }
    handOut();
  }

  private void onOutcome(Post post, Task<T, R> task, Parcel.Item item) {
    switch (item.kind()) {
      case RESULT -> {
        R result;
        try {
          result = resultCodec.decode(item.bytes());
        } catch (Exception | Error e) {
          fail(task, "has a result that cannot be decoded: " + e, e);
          return;
        }
        task.of.onResult(task.index, result);
      }
      case THROWN -> {
        String stack = new String(item.bytes(), UTF_8);
        String headline = stack.lines().findFirst().orElse("");
        fail(
            task,
            "failed on rank " + post.rank + ": " + headline,
            new TaskFailedException.RemoteStack(stack));
      }
      case TASK, SUSPECT, BEGUN -> throw new IllegalStateException(item.kind() + " is no outcome");
      case NOT_BEGUN -> {
        if (task.of.isUnwanted) {
          task.of.onWithdrawn(task.index, 1);
        } else {
          (task.diedOn == null ? returned : suspects).addLast(task);
        }
      }
    }
  }

  synchronized void onDeath(int worker) {
    Post post = posts.get(worker);
    deaths++;
    asking.remove(post);
    LOG.log(
        System.Logger.Level.WARNING,
        "In a task pool, worker "
            + post.rank
            + " has died while it held "
            + post.held.size()
            + " task(s)");
    post.held.forEach(
        (id, task) -> {
          if (post.begunSuspects.contains(id)) {
            fail(
                task,
                "was running on ranks " + task.diedOn + " and " + post.rank + " when they died",
                null);
          } else {
            suspects.addLast(new Task<>(task.of, task.index, post.rank));
          }
        });
    heldTasks -= post.held.size();
    post.held.clear();
    handOut();
  }

  /** Only a worker with an idle thread goes on asking. The others ask again when they report. */
  private void handOut() {
    List<Post> idle = new ArrayList<>();
    while (waiting() + suspects.size() > 0 && !asking.isEmpty()) {
      Post post = asking.removeFirst();
      Parcel parcel = pack(post);
      if (!parcel.items.isEmpty()) {
        // A send fails only if its worker has died, which is reported on its own.
        var _ = parcel.send(ranks, post.rank, Parcel.TO_WORKER);
      }
      if (post.hasIdleThread() && !parcel.items.isEmpty()) {
        asking.addLast(post);
      } else if (post.hasIdleThread()) {
        idle.add(post);
      }
    }
    asking.addAll(idle);
  }

  private Parcel pack(Post post) {
    Parcel parcel = new Parcel();
    // A suspect could kill rank 0 too, and the whole pool with it.
    boolean takesSuspects =
        !suspects.isEmpty() && (post.rank != RANK || deaths == posts.size() - 1);
    long share = Math.ceilDiv(waiting(), posts.size() - deaths);
    while (takesSuspects && post.hasIdleThread() && parcel.items.isEmpty() && !suspects.isEmpty()) {
      put(suspects.removeFirst(), post, parcel);
    }
    long ahead =
        takesSuspects || post.suspects > 0 || post.isStuck
            ? 1
            : Math.clamp((long) (AHEAD_NANOS / nanosPerTask), 1, MOST_AHEAD);
    while (waiting() > 0
        && parcel.items.size() < share
        && post.held.size() < ahead * post.threads
        && !parcel.isFull()) {
      put(returned.isEmpty() ? nextFresh() : returned.removeFirst(), post, parcel);
    }
    return parcel;
  }

  private Task<T, R> nextFresh() {
    while (fresh.getFirst().handedOut == fresh.getFirst().size) {
      fresh.removeFirst();
    }
    Assignment<T, R> oldest = fresh.getFirst();
    if (oldest.handedOut == oldest.size - 1) {
      fresh.removeFirst();
    }
    freshTasks--;
    return new Task<>(oldest, oldest.handedOut++, null);
  }

  private void put(Task<T, R> task, Post post, Parcel parcel) {
    try {
      Parcel.Kind kind = task.diedOn == null ? Parcel.Kind.TASK : Parcel.Kind.SUSPECT;
      parcel.add(new Parcel.Item(++lastId, kind, taskCodec.encode(task.of.task(task.index))));
    } catch (Exception | Error e) {
      fail(task, "cannot be encoded: " + e, e);
      return;
    }
    post.held.put(lastId, task);
    post.suspects += task.diedOn == null ? 0 : 1;
    heldTasks++;
  }

  private long waiting() {
    return freshTasks + returned.size();
  }

  private void fail(Task<T, R> task, String what, @Nullable Throwable cause) {
    task.of.onFailure(
        task.index, 1, new TaskFailedException(task.of.name(task.index) + " " + what, cause));
  }

  synchronized void fail(RuntimeException cause) {
    failure = cause;
    progress.end();
    fresh.forEach(assignment -> assignment.abandon(cause));
    returned.forEach(task -> task.of.abandon(cause));
    suspects.forEach(task -> task.of.abandon(cause));
    posts.forEach(post -> post.held.values().forEach(task -> task.of.abandon(cause)));
  }
}
