package io.roundhouse.internal.memory;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that one rank has lent to the other ranks of its JVM, which find them by number. It
 * belongs to that rank's loop, and the others only look into it.
 *
 * <p>A borrower says which loan it reads, and then looks at the loan. A lender changes the loan,
 * and then waits until nobody reads it. So a recall is final, and a read writes no shared line.
 */
public final class Shelf {
  private static final Map<Integer, Shelf> OPEN = new ConcurrentHashMap<>();
  private static final AtomicInteger IDS = new AtomicInteger();

  /** So many words around one keep it on a cache line of its own. */
  private static final int APART = 32;

  /** One lent buffer, which it holds until it has been recalled or used up. */
  @SuppressWarnings("serial") // It inherits, which saves its borrowers a cache miss.
  public static final class Loan extends AtomicReference<@Nullable Span> {
    public final long number;

    /** What a borrower's read has thrown. The lender looks once that borrower is done. */
    public @Nullable Throwable unreadable;

    private Loan(long number, Span data) {
      super(data);
      this.number = number;
    }

    /** For its only borrower, who has read it all. Returns false if a recall has come first. */
    public boolean useUp() {
      return getAndSet(null) != null;
    }
  }

  /** By which the other ranks find it. */
  public final int id = IDS.incrementAndGet();

  private final AtomicReferenceArray<@Nullable Loan> reading =
      new AtomicReferenceArray<>(2 * APART);

  /** Each lies at its number, modulo the length. */
  private volatile @Nullable Loan[] loans = new Loan[APART];

  /**
   * Apart from the fields that borrowers read: the number of loans, and then the latest's number.
   */
  private final long[] tally = new long[2 * APART];

  public void open() {
    OPEN.put(id, this);
  }

  /** The borrowers must learn its number by a write that publishes. */
  public Loan lend(Span data) {
    if (2 * ++tally[APART] > loans.length) {
      grow();
    }
    @Nullable Loan[] table = loans;
    long number;
    do {
      number = ++tally[APART + 1];
    } while (table[placeOf(number, table)] != null);
    Loan loan = new Loan(number, data);
    table[placeOf(number, table)] = loan;
    return loan;
  }

  /** For a loan that its borrowers are done with. */
  public void remove(Loan loan) {
    @Nullable Loan[] table = loans;
    table[placeOf(loan.number, table)] = null;
    tally[APART]--;
  }

  /** Afterwards no rank reads the buffer. Returns false if the loan has been used up. */
  public boolean recall(Loan loan) {
    boolean wasOpen = loan.getAndSet(null) != null;
    awaitReaders(loan);
    return wasOpen;
  }

  /** Afterwards its borrowers read this copy instead. */
  public void replace(Loan loan, Span copy) {
    loan.updateAndGet(data -> data == null ? null : copy);
    awaitReaders(loan);
  }

  /** Recalls every loan. Call it once the loop lends no more. */
  public void close() {
    OPEN.remove(id);
    for (Loan loan : loans) {
      if (loan != null) {
        recall(loan);
      }
    }
  }

  /** Throws {@link Borrowed.Unavailable} if that shelf's owner has taken the loan back. */
  public Borrowed borrow(int shelf, long number) {
    Shelf lender = OPEN.get(shelf);
    @Nullable Loan[] table = lender == null ? null : lender.loans;
    Loan loan = table == null ? null : table[placeOf(number, table)];
    Span data = loan == null || loan.number != number ? null : loan.get();
    if (loan == null || data == null) {
      throw new Borrowed.Unavailable(null);
    }
    return new Borrowed(this, loan, data.type(), data.bytes());
  }

  /** Returns null if the loan is over. Either way, {@link #letGo} must follow soon. */
  @Nullable Span hold(Loan loan) {
    reading.set(APART, loan);
    return loan.get();
  }

  void letGo() {
    reading.lazySet(APART, null);
  }

  /** A read is one bounded copy or built-in reduction, and never runs the program's code. */
  @SuppressWarnings({"ThreadPriorityCheck", "ReferenceEquality"})
  private static void awaitReaders(Loan loan) {
    for (Shelf borrower : OPEN.values()) {
      while (borrower.reading.get(APART) == loan) {
        Thread.yield();
      }
    }
  }

  private void grow() {
    @Nullable Loan[] larger = new Loan[2 * loans.length];
    for (Loan loan : loans) {
      if (loan != null) {
        larger[placeOf(loan.number, larger)] = loan;
      }
    }
    loans = larger;
  }

  private static int placeOf(long number, @Nullable Loan[] table) {
    return (int) number & (table.length - 1);
  }
}
