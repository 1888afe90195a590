package io.roundhouse.internal.schedules;

/** The memory that a schedule names. The input is never written. */
public enum Region {
  INPUT,
  OUTPUT,
  SCRATCH
}
