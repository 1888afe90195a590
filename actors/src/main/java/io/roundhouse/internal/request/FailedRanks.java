package io.roundhouse.internal.request;

import io.roundhouse.internal.wire.Fault;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of the job that this one knows to be gone, and the requests that wait to hear of a
 * further one. Any thread may call it.
 */
public final class FailedRanks {
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private volatile BitSet failed = new BitSet();
  private volatile @Nullable Fault closed;

  private final class Watch extends Promise<Integer> {
    private final Function<BitSet, OptionalInt> news;
    private final String name;

    Watch(Requests home, String name, Function<BitSet, OptionalInt> news) {
      super(home);
      this.name = name;
      this.news = news;
    }

    void answer() {
      Fault refusal = closed;
      OptionalInt member = news.apply(failed);
      if (refusal != null) {
        withdraw(refusal);
      } else if (member.isPresent() && watches.remove(this)) {
        end(member.getAsInt());
      }
    }

    @Override
    public void withdraw(Fault fault) {
      watches.remove(this);
      fail(fault);
    }

    @Override
    protected void expire(TimeLimit limit) {
      withdraw(limit.fault("nothing came"));
    }

    /** A watch that the close ends has lost nothing. */
    @Override
    public void fail(Fault fault) {
      super.fail(fault);
      if (fault.kind() != Fault.Kind.TIMED_OUT) {
        onSeen();
      }
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Do not change the set. */
  public BitSet get() {
    return failed;
  }

  /** Yields the first news that the function finds among the failed ranks. */
  public Promise<Integer> next(Requests home, String name, Function<BitSet, OptionalInt> news) {
    Watch watch = new Watch(home, name, news);
    watches.add(watch);
    watch.answer();
    return watch;
  }

  /** For a rank that has left, unless this one has left first. */
  public void add(int rank) {
    if (closed == null) {
      publish(rank);
    }
  }

  public void close(Fault fault) {
    closed = closed != null ? closed : fault;
    watches.forEach(Watch::answer);
  }

  /** Every failure passes here before its request ends, so what it reports is known by then. */
  void note(Fault fault) {
    if (fault.failedRank() != Fault.NO_RANK) {
      publish(fault.rank());
    }
  }

  private void publish(int rank) {
    synchronized (this) {
      if (failed.get(rank)) {
        return;
      }
      BitSet more = (BitSet) failed.clone();
      more.set(rank);
      failed = more;
    }
    watches.forEach(Watch::answer);
  }
}
