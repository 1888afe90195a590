package io.roundhouse.internal.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class CompilerHintsTest {
  /** A JVM ignores a hint for a method that has been renamed. */
  @Test
  void everyHintNamesAMethod() throws Exception {
    for (String stage : CompilerHints.STAGES) {
      String[] parts = stage.split("::", -1);
      assertThat(Class.forName("io.roundhouse." + parts[0]).getDeclaredMethods())
          .as(stage)
          .extracting(Method::getName)
          .anyMatch(name -> name.matches(parts[1].replace("*", ".*")));
    }
  }
}
