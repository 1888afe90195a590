package io.roundhouse.internal.observe;

import jdk.jfr.FlightRecorder;

/** Which events are wanted. The first use of an event's class would slow every rank's start. */
public final class Recorded {
  private Recorded() {}

  public static boolean operations() {
    return FlightRecorder.isInitialized() && new OperationEvent().isEnabled();
  }

  public static boolean rounds() {
    return FlightRecorder.isInitialized() && new RoundEvent().isEnabled();
  }

  public static boolean chunks() {
    return FlightRecorder.isInitialized() && new ChunkEvent().isEnabled();
  }

  public static void incident(int rank, String text) {
    if (FlightRecorder.isInitialized()) {
      IncidentEvent.record(rank, text);
    }
  }
}
