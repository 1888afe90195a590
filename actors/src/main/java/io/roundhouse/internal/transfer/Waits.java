package io.roundhouse.internal.transfer;

import io.roundhouse.internal.match.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One sweep's list of what waits for another rank, and since when. Only sweeps read the clock, so
 * an operation that ends between two of them pays nothing.
 */
public final class Waits {
  static final long UNSEEN = Long.MIN_VALUE;

  /**
   * An immutable note of a send, receive or probe that waits.
   *
   * @param member a rank of the group, or {@link Entry#ANY}
   */
  public record Wait(
      Group group,
      int member,
      long tag,
      @Nullable Call call,
      long sinceNanos,
      String verb,
      String remark) {
    public String describe() {
      return call != null
          ? call.describe(tag, group)
          : Waits.describe(verb, member, tag, group) + remark;
    }
  }

  /**
   * What a sweep has found.
   *
   * @param picked the longest wait comes first
   * @param longest of all waits, picked or not
   */
  public record Found(List<Wait> picked, @Nullable Wait longest) {}

  /** Picks waits before anything is allocated for them, as there may be millions. */
  public interface Filter {
    boolean test(boolean collective, long sinceNanos);
  }

  private final long now;
  private final Filter filter;
  private final IntConsumer onAwaited;
  private final List<Wait> picked = new ArrayList<>();
  private @Nullable Wait longest;

  /** {@code onAwaited} gets the rank in the job that each wait is for. */
  public Waits(long now, Filter filter, IntConsumer onAwaited) {
    this.now = now;
    this.filter = filter;
    this.onAwaited = onAwaited;
  }

  public void add(Transfer transfer, String remark) {
    add(transfer, transfer.member, remark);
  }

  /** For a transfer whose other end is known, though it may have asked for any. */
  public void add(Transfer transfer, int member, String remark) {
    long since = transfer.waitsAt(now);
    if (member != Entry.ANY) {
      onAwaited.accept(transfer.group.worldRank(member));
    }
    if (longest == null || since - longest.sinceNanos() < 0) {
      longest = note(transfer, member, since, remark);
    }
    if (filter.test(transfer.call != null, since)) {
      picked.add(note(transfer, member, since, remark));
    }
  }

  public Found found() {
    picked.sort(Comparator.comparingLong(wait -> wait.sinceNanos() - now));
    return new Found(picked, longest);
  }

  static String describe(String verb, int member, long tag, Group group) {
    String role = verb.equals(Outbound.VERB) ? "destination " : "source ";
    return "%s(%s, %s) on %s"
        .formatted(
            verb,
            member == Entry.ANY ? "any source" : role + member,
            tag == Entry.ANY ? "any tag" : "tag " + tag,
            group.name());
  }

  private static Wait note(Transfer transfer, int member, long since, String remark) {
    return new Wait(
        transfer.group, member, transfer.tag, transfer.call, since, transfer.verb(), remark);
  }
}
