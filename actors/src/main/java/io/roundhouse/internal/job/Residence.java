package io.roundhouse.internal.job;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.util.function.Supplier;

/** Where a rank lives: in a process of its own, unless a launcher has made it a thread. */
public class Residence {
  private static final Residence PROCESS = new Residence();
  private static volatile Supplier<Residence> ofCaller = () -> PROCESS;

  protected Residence() {}

  public static Residence ofCaller() {
    return ofCaller.get();
  }

  /** For the launcher, before any rank starts. */
  public static void findWith(Supplier<Residence> finder) {
    ofCaller = finder;
  }

  /** How it joins the job that its launcher has started. */
  public Bootstrap bootstrap(Settings settings) {
    return Bootstraps.fromEnvironment(System.getenv(), settings);
  }

  /** The job has to end when the rank does. The kernel sees to that for a process. */
  public void onStarted(Job job) {}
}
