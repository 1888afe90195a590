package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Another rank's buffer, which can only be read, and only until its owner recalls it. */
public record Borrowed(Shelf borrower, Shelf.Loan loan, ElementType type, long bytes)
    implements Span {
  /** The loan has been recalled or, if there is a cause, its memory cannot be read. */
  public static final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unavailable(@Nullable Throwable cause) {
      super("the lent buffer is no longer available", cause, false, false);
    }
  }

  /** The owner cannot recall the buffer while the action runs, so that must be brief. */
  public void use(Consumer<Span> action) {
    Span data = borrower.hold(loan);
    try {
      if (data == null) {
        throw new Unavailable(null);
      }
      action.accept(data);
    } catch (IllegalStateException e) {
      throw data == null || data.isAlive() ? e : unreadable(e);
    } catch (InternalError e) {
      // A mapped file has been cut short.
      if (data instanceof Contiguous whole && whole.segment().isMapped()) {
        throw unreadable(e);
      }
      throw e;
    } finally {
      borrower.letGo();
    }
  }

  private Unavailable unreadable(Throwable cause) {
    loan.unreadable = cause;
    return new Unavailable(cause);
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    use(data -> data.read(offset, target, targetOffset, length));
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public boolean isAlive() {
    return true;
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    throw onlyRead();
  }

  @Override
  public Span as(ElementType other) {
    throw onlyRead();
  }

  @Override
  public Span slice(long offset, long length) {
    throw onlyRead();
  }

  private static UnsupportedOperationException onlyRead() {
    return new UnsupportedOperationException("a borrowed buffer is only read");
  }
}
