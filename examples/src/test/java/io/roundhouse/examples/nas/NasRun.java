package io.roundhouse.examples.nas;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** What rank 0 of a local cluster returned and printed. */
record NasRun(int exitCode, List<String> lines) {
  static NasRun of(String example, String options, int ranks, String transport) {
    NasCommand command = example.equals("fft") ? new Fft() : new Cg();
    return of(CommandLine.populateCommand(command, options.split(" ", -1)), ranks, transport);
  }

  static NasRun of(NasCommand command, int ranks, String transport) {
    return LocalCluster.of(ranks)
        .withConfig(ConfigFactory.parseString("roundhouse.transports = " + transport))
        .withTimeout(Duration.ofMinutes(5))
        .call(
            world -> {
              List<String> lines = new ArrayList<>();
              return new NasRun(command.run(world, command.exchange(), lines::add), lines);
            })
        .getFirst();
  }

  void assertVerified() {
    assertThat(lines).last().asString().as("%s", lines).startsWith("verified: ");
    assertThat(exitCode).isZero();
  }
}
