package io.roundhouse.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShelfTest {
  private final Shelf lender = new Shelf();
  private final Shelf borrower = new Shelf();

  @BeforeEach
  void open() {
    lender.open();
    borrower.open();
  }

  @AfterEach
  void close() {
    lender.close();
    borrower.close();
  }

  private static Span holding(int value) {
    return Span.of(MemorySegment.ofArray(new int[] {value}));
  }

  private static int valueOf(Span data) {
    int[] value = new int[1];
    data.read(0, MemorySegment.ofArray(value), 0, Integer.BYTES);
    return value[0];
  }

  private Borrowed borrow(Shelf.Loan loan) {
    return borrower.borrow(lender.id, loan.number);
  }

  @Test
  void loansAreFoundByNumberHoweverManyComeAndGo() {
    Map<Integer, Shelf.Loan> open = new HashMap<>();
    List<Shelf.Loan> removed = new ArrayList<>();
    for (int value = 0; value < 10_000; value++) {
      open.put(value, lender.lend(holding(value)));
      if (value % 7 != 0) {
        removed.add(open.remove(value));
        lender.remove(removed.getLast());
      }
    }
    open.forEach((value, loan) -> assertThat(valueOf(borrow(loan))).isEqualTo(value));
    removed.forEach(
        loan -> assertThatThrownBy(() -> borrow(loan)).isInstanceOf(Borrowed.Unavailable.class));
  }

  @Test
  void aRecallWaitsForTheReadThatIsUnderWayAndForbidsTheNext() {
    Shelf.Loan loan = lender.lend(holding(5));
    Borrowed data = borrow(loan);
    CompletableFuture<Boolean> recalled = new CompletableFuture<>();
    data.use(
        _ -> {
          Thread.ofPlatform().start(() -> recalled.complete(lender.recall(loan)));
          while (loan.get() != null) {
            Thread.onSpinWait();
          }
          assertThatThrownBy(() -> recalled.get(50, TimeUnit.MILLISECONDS))
              .isInstanceOf(TimeoutException.class);
        });
    assertThat(recalled.join()).isTrue();
    assertThatThrownBy(() -> valueOf(data)).isInstanceOf(Borrowed.Unavailable.class);
    assertThat(loan.useUp()).isFalse();
  }

  @Test
  void aLoanThatIsUsedUpIsPastRecall() {
    Shelf.Loan loan = lender.lend(holding(5));
    assertThat(borrow(loan).loan().useUp()).isTrue();
    assertThat(lender.recall(loan)).isFalse();
  }

  @Test
  void aBorrowerGoesOnWithTheCopyUntilTheShelfCloses() {
    Shelf.Loan loan = lender.lend(holding(5));
    Borrowed data = borrow(loan);
    lender.replace(loan, holding(6));
    assertThat(valueOf(data)).isEqualTo(6);
    lender.close();
    assertThatThrownBy(() -> valueOf(data)).isInstanceOf(Borrowed.Unavailable.class);
  }
}
