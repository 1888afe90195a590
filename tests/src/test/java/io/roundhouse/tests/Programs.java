package io.roundhouse.tests;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import java.io.IOException;
import java.util.List;

/** Main classes that the tests start as ranks. */
final class Programs {
  private Programs() {}

  private static int rank() {
    return Integer.parseInt(System.getenv("ROUNDHOUSE_RANK"));
  }

  static final class Echo {
    static void main(String[] arguments) throws IOException {
      System.out.println(List.of(arguments));
      System.out.println(System.getProperty("colour") + " " + System.in.read());
      System.err.println("roundhouse: on standard error");
      System.out.writeBytes(new byte[] {'e', (byte) 0xff, '\r', 0, 'd'});
      System.out.flush();
    }
  }

  /** Never joins the job, has a child, and outlasts SIGTERM. */
  static final class Stubborn {
    static void main() throws IOException {
      Runtime.getRuntime().addShutdownHook(new Thread(Programs::sleep));
      new ProcessBuilder("sleep", "600").start();
      System.out.println("ready");
      sleep();
    }
  }

  static final class SlowToStop {
    static void main() {
      Runtime.getRuntime().addShutdownHook(new Thread(SlowToStop::linger));
      System.out.println("ready");
      sleep();
    }

    private static void linger() {
      System.out.println("stopping");
      sleep();
    }
  }

  static final class Sleeps {
    static void main() {
      sleep();
    }
  }

  /** Rank 1 waits for a message that rank 0 would send after the barrier. */
  static final class Deadlocks {
    static void main() {
      try (Roundhouse job = Roundhouse.start()) {
        Communicator world = job.world();
        (world.rank() == 0 ? world.barrier() : world.receive(Buffer.empty(), 0, 5)).join();
      }
    }
  }

  static final class RankOneExits {
    static void main() {
      if (rank() == 1) {
        System.exit(7);
      }
      sleep();
    }
  }

  static final class RankOneThrows {
    static void main() {
      Roundhouse job = Roundhouse.start();
      if (job.world().rank() == 1) {
        new Thread(Programs::sleep).start();
        throw new IllegalStateException("the first cause");
      }
      job.world().barrier().join();
    }
  }

  /** Rank 0 speaks only after rank 1 has died. */
  static final class OutlivesRankOne {
    static void main() {
      Roundhouse job = Roundhouse.start();
      job.world().barrier().join();
      if (job.world().rank() == 1) {
        Runtime.getRuntime().halt(7);
      }
      job.world().barrier().exceptionally(_ -> null).join();
      System.out.println("still here");
      System.exit(0);
    }
  }

  private static void sleep() {
    try {
      Thread.sleep(600_000);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
