package io.roundhouse.internal.cli.bench;

/** A benchmark received something other than what was sent. */
public final class WrongDataException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  WrongDataException(int index, Number found, Number expected) {
    super("wrong data arrived: element " + index + " is " + found + ", not " + expected);
  }
}
