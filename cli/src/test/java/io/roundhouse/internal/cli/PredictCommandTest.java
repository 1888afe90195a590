package io.roundhouse.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredictCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void csvHasOnlyRowsAndNotesGoElsewhere() {
    assertThat(predict("alltoall --ranks 8 --sizes 1200000 --csv")).isZero();

    // Seven peers, each 2 us and 1.2 MB at 12,000 MB/s.
    assertThat(out.toString().lines())
        .allMatch(row -> row.matches("alltoall[a-z/-]*,1200000,\\d+\\.\\d{3}"))
        .contains(
            "alltoall,1200000,714.000",
            "alltoall/pairwise,1200000,714.000",
            "alltoall/pairwise/contention-free,1200000,714.000");
    assertThat(err.toString())
        .contains("Extrapolated: the profile was measured with 2 ranks, not 8.");
  }

  @Test
  void theTableMarksOneAlgorithmForEachSize() {
    assertThat(predict("allreduce --ranks 64 --sizes 8,4194304")).isZero();

    assertThat(out.toString().lines().skip(1).filter(line -> line.contains("*"))).hasSize(2);
    assertThat(out.toString())
        .contains("* reduce-scatter-allgather", "allreduce/ring was not measured");
    assertThat(err.toString()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all2all --ranks 4                              | use one of barrier, broadcast
          alltoall --ranks 0                             | from 1 to 16384, not 0
          alltoall --ranks 2000000000                    | from 1 to 16384
          alltoall --ranks 4 --sizes 8,-1                | from 0 to 1073741824 bytes, not -1
          alltoall --ranks 4 --sizes 1073741825          | from 0 to 1073741824 bytes
          reduce-scatter --ranks 4096 --sizes 1073741824 | up to 64 GiB in all
          alltoall                                       | --ranks
          """)
  void aMistakeIsOneLineThatNamesIt(String arguments, String expected) {
    assertThat(predict(arguments)).isEqualTo(2);

    assertThat(err.toString().lines()).singleElement().asString().contains(expected);
    assertThat(out.toString()).isEmpty();
  }

  private int predict(String arguments) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(("predict --profile ../config/samples/profile-100g.conf " + arguments).split(" "));
  }
}
