package io.roundhouse.internal.transport.os;

import sun.misc.Signal;
import sun.misc.SignalHandler;

/** This process's signals, by names such as USR1. The JDK has no supported class for them. */
public final class Signals {
  private Signals() {}

  /** The action runs on a thread of its own. */
  public static void handle(String name, Runnable action) {
    Signal.handle(new Signal(name), _ -> action.run());
  }

  public static void ignore(String name) {
    Signal.handle(new Signal(name), SignalHandler.SIG_IGN);
  }

  /** It has the same effect as one from another process, whether or not it is handled. */
  public static void raise(String name) {
    Libc kill = Libc.returningInt("kill");
    kill.check(kill.call(ProcessHandle.current().pid(), new Signal(name).getNumber()));
  }
}
