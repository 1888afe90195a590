package io.roundhouse.internal.schedules;

import java.util.Locale;

/** The collective operations that can be planned. */
public enum Operation {
  BARRIER,
  BROADCAST,
  ALLREDUCE;

  /** The operation's name in the settings, such as "allreduce". */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
