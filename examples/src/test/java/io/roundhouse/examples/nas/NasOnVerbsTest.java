package io.roundhouse.examples.nas;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("lab")
class NasOnVerbsTest {
  @ParameterizedTest
  @ValueSource(strings = {"fft", "cg"})
  void classSVerifies(String example) {
    NasRun.of(example, "--class S", 2, "verbs").assertVerified();
  }
}
