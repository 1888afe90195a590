package io.roundhouse.akka;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Reduction;
import io.roundhouse.testkit.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a jar that is made of many, only one of their reference.conf files is left. */
class MergedJarTest {
  @TempDir Path folder;

  public static final class Program implements Callable<Integer> {
    @Override
    public Integer call() {
      return LocalCluster.of(2).call(world -> world.allreduce(1, Reduction.SUM).join()).getFirst();
    }
  }

  @Test
  void aJobRunsThoughTheOneThatIsLeftIsTheProgramsOwn() throws Exception {
    URL own =
        Files.writeString(folder.resolve("reference.conf"), "app.colour = red").toUri().toURL();
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader merged =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          public Enumeration<URL> findResources(String name) throws IOException {
            return name.equals("reference.conf")
                ? Collections.enumeration(List.of(own))
                : super.findResources(name);
          }
        }) {
      Thread.currentThread().setContextClassLoader(merged);
      assertThat(
              ((Callable<?>)
                      merged.loadClass(Program.class.getName()).getConstructor().newInstance())
                  .call())
          .isEqualTo(2);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void scalasLibraryIsPastItsDeserialisationGadget() {
    assertThat(Runtime.Version.parse(scala.util.Properties.versionNumberString()))
        .isGreaterThanOrEqualTo(Runtime.Version.parse("2.13.9"));
  }
}
