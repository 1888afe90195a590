package io.roundhouse.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          example heat -n 0                         | -n must be from 1 to 1024, not 0
          example heat -n 100000                    | -n must be from 1 to 1024
          example heat --sise 3                     | --sise
          example heat --timeout soon               | is not a positive time such as
          example heat -JXmx1g                      | -J takes a JVM option
          example heat -Droundhouse.transprots=shm  | roundhouse.transports
          example heat --config missing.conf        | missing.conf
          example heat --hosts=-V                   | is not a host name
          example heat --hosts a --hostfile f       | not both
          example heat --hostfile missing.txt       | the hostfile missing.txt does not exist
          example heat --hosts localhost:2000       | 2000 slots, but the limit is 1024
          example heat --remote-shell=              | needs a command
          example heat --trace no/t.json            | --trace cannot write the file no/t.json
          example cold                              | cold
          bench speed                               | is not one of [latency, bandwidth
          bench latency --sizes 8,big               | big
          bench allreduce --sizes 12                | multiples of 8, not 12
          bench latency --sizes 1073741825          | from 0 to 1073741824
          bench protocols --sizes 134217728         | from 1 to 67108864
          bench protocols --plot chart.svg          | must end in .png
          bench protocols --buffers allocated       | leave out --buffers
          bench overlap --report p99                | not overlap
          bench latency --report mean               | median
          info -Droundhouse.pipeline.slots=few      | roundhouse.pipeline.slots
          run                                       | PROGRAM
          run Missing.java                          | there is no file Missing.java
          run App                                   | add -cp PATH
          run -cp target App                        | there is no class App
          """)
  void aMistakeIsOneLineThatNamesIt(String arguments, String expected) {
    StringWriter err = new StringWriter();

    int exitCode = Main.commandLine().setErr(new PrintWriter(err)).execute(arguments.split(" "));

    assertThat(err.toString().lines()).singleElement().asString().contains(expected);
    assertThat(exitCode).isEqualTo(2);
  }
}
