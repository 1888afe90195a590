package io.roundhouse.internal.transport;

/** Why something cannot be used, and what the user can do about it. Neither ends in a full stop. */
public record Problem(String cause, String cure) {
  @Override
  public String toString() {
    return cause + " (" + cure + ")";
  }
}
