package io.roundhouse.internal.request;

import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Fault;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's failures that its program has not looked at, so that they can be logged at the close. It
 * keeps only their text. Any thread may call it.
 */
public final class Unseen {
  private static final int MOST_KEPT = 1024;
  private static final int MOST_LOGGED = 32;

  /** One failure, from its request's end until the program sees it. */
  final class Note extends Chain.Node {
    /** Null if there was no room for it. */
    private final @Nullable String text;

    private final int failedRank;
    private boolean seen;

    private Note(@Nullable String text, int failedRank) {
      this.text = text;
      this.failedRank = failedRank;
    }

    void onSeen() {
      dismiss();
      onLearntOf(failedRank);
    }

    void dismiss() {
      synchronized (Unseen.this) {
        remove(this);
      }
    }
  }

  private final Chain<Note> notes = new Chain<>();

  /** How many more there are, by the rank whose failure caused them. */
  private final Map<Integer, Long> withoutText = new HashMap<>();

  /** The failed ranks that the program knows of. What fails because of them is no news to it. */
  private final BitSet known = new BitSet();

  /** The {@code failedRank} is {@link Fault#NO_RANK} unless a rank's failure is the cause. */
  synchronized Note add(Supplier<String> text, int failedRank) {
    Note note = new Note(notes.size() < MOST_KEPT ? text.get() : null, failedRank);
    if (note.text != null) {
      notes.add(note);
    } else {
      withoutText.merge(failedRank, 1L, Long::sum);
    }
    return note;
  }

  public synchronized void onLearntOf(int failedRank) {
    if (failedRank != Fault.NO_RANK) {
      known.set(failedRank);
    }
  }

  public synchronized void onLearntOf(BitSet failedRanks) {
    known.or(failedRanks);
  }

  /** Logs the failures, equal ones on one line, and forgets them. */
  synchronized void log(int rank) {
    Map<String, Long> counts = new LinkedHashMap<>();
    long more = 0;
    for (Note note; (note = notes.first()) != null; remove(note)) {
      if (isNews(note.failedRank)) {
        counts.merge(note.text, 1L, Long::sum);
      }
    }
    for (Map.Entry<Integer, Long> entry : withoutText.entrySet()) {
      more += isNews(entry.getKey()) ? entry.getValue() : 0;
    }
    withoutText.clear();
    int logged = 0;
    for (Map.Entry<String, Long> entry : counts.entrySet()) {
      if (logged++ < MOST_LOGGED) {
        warn(
            rank,
            entry.getKey() + (entry.getValue() > 1 ? " (" + entry.getValue() + " times)" : ""));
      } else {
        more += entry.getValue();
      }
    }
    if (more > 0) {
      warn(rank, more + " more failure(s)");
    }
  }

  private boolean isNews(int failedRank) {
    return failedRank == Fault.NO_RANK || !known.get(failedRank);
  }

  private static void warn(int rank, String what) {
    Logging.of(Unseen.class).warn("Rank {} closes without having looked at this: {}", rank, what);
  }

  private void remove(Note note) {
    if (!note.seen && note.text != null) {
      notes.remove(note);
    } else if (!note.seen) {
      withoutText.computeIfPresent(note.failedRank, (_, count) -> count - 1);
    }
    note.seen = true;
  }
}
