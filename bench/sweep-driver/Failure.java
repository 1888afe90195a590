/** Ends the sweep with a message for the user. */
final class Failure extends RuntimeException {
  Failure(String format, Object... values) {
    super(format.formatted(values));
  }
}
