package io.roundhouse.toolkit;

import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import io.roundhouse.Status;
import io.roundhouse.TimedOutException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The thread that tells a pool's {@link Master} of its workers' parcels and deaths. */
final class MasterLoop implements Runnable {
  private final Communicator ranks;
  private final Master<?, ?> master;
  private final Set<Integer> dead = new HashSet<>();

  MasterLoop(Communicator ranks, Master<?, ?> master) {
    this.ranks = ranks;
    this.master = master;
  }

  /** Returns when the pool is closed, all tasks have ended, and the workers have been told. */
  @Override
  public void run() {
    try {
      while (!master.isFinished()) {
        serveUntilDeath();
      }
      dismissWorkers();
    } catch (RuntimeException | Error e) {
      master.fail(
          e instanceof RoundhouseException ours
              ? ours
              : new RoundhouseException("The pool has failed: " + e, e));
      throw e;
    }
  }

  private void serveUntilDeath() {
    Request<Integer> death = ranks.nextFailure(dead).orTimeout(Parcel.FOR_EVER);
    try {
      while (!master.isFinished()) {
        Request<Status> arrival =
            ranks.probe(Communicator.ANY_SOURCE, Parcel.TO_MASTER).orTimeout(Parcel.LONGEST_WAIT);
        if (Request.any(List.of(death, arrival)).join() == 0) {
          arrival.cancel();
          onDeath(death.join());
          return;
        }
        take(arrival);
      }
    } finally {
      death.cancel();
    }
  }

  private void take(Request<Status> arrival) {
    try {
      Status found = arrival.join();
      master.onParcel(found.source(), Parcel.receive(ranks, found));
    } catch (TimedOutException | RankFailedException nothing) {
      // A death is reported on its own.
    }
  }

  private void onDeath(int worker) {
    try {
      Optional<Status> found = ranks.tryProbe(worker, Parcel.TO_MASTER);
      for (; found.isPresent(); found = ranks.tryProbe(worker, Parcel.TO_MASTER)) {
        master.onParcel(worker, Parcel.receive(ranks, found.get()));
      }
    } catch (RankFailedException noMore) {
      // That is what a probe says once all of a dead rank's messages are taken.
    }
    dead.add(worker);
    master.onDeath(worker);
  }

  private void dismissWorkers() {
    List<Request<Void>> sends = new ArrayList<>();
    for (int rank = 0; rank < ranks.size(); rank++) {
      if (!dead.contains(rank)) {
        sends.add(new Parcel().send(ranks, rank, Parcel.TO_WORKER));
      }
    }
    try {
      Request.all(sends).join();
    } catch (RankFailedException late) {
      // It held no task.
    }
  }
}
