package io.roundhouse.tests;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("lab")
@Tag("guest")
class SoftRoceKillTest {
  @Test
  void aKillInMidCollectiveFailsEverySurvivor(@TempDir Path folder) throws Exception {
    KillDrill.run(folder, "verbs");
  }
}
