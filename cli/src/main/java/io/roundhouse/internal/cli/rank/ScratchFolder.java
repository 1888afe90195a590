package io.roundhouse.internal.cli.rank;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A job's temporary folder. The launcher deletes it, or the ranks do if it was killed. */
public record ScratchFolder(Path path) {
  private static final String PROPERTY = "io.roundhouse.launcher.scratch.";

  /** Who must see the folder. */
  public enum Place {
    THIS_HOST,
    ALL_HOSTS
  }

  /** Creates a folder that lasts until this JVM exits and its children have ended. */
  public static ScratchFolder create(Place place) throws IOException {
    return create(place, _ -> {});
  }

  /** The same, with a last use once the children have ended. */
  public static ScratchFolder create(Place place, Consumer<Path> lastUse) throws IOException {
    ScratchFolder folder =
        new ScratchFolder(
            switch (place) {
              case THIS_HOST -> Files.createTempDirectory("roundhouse-");
              // Hosts share the working directory, but seldom /tmp.
              case ALL_HOSTS ->
                  Files.createDirectory(
                      Path.of(".roundhouse-" + UUID.randomUUID()).toAbsolutePath());
            });
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> folder.deleteAfterChildren(lastUse), "delete-scratch"));
    return folder;
  }

  /** Makes this one of a rank's {@link #ofThisRank}. */
  public String asJvmOption() {
    return "-D" + PROPERTY + path.getFileName() + "=" + path;
  }

  static List<ScratchFolder> ofThisRank() {
    return System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith(PROPERTY))
        .map(name -> new ScratchFolder(Path.of(System.getProperty(name))))
        .toList();
  }

  /** The JVM deletes these files in reverse order, and after the program's shutdown hooks. */
  void deleteOnExit() {
    contents().forEach(File::deleteOnExit);
  }

  /** A rank that is being stopped may still load classes for its shutdown hooks. */
  private void deleteAfterChildren(Consumer<Path> lastUse) {
    ProcessHandle.current()
        .children()
        .map(child -> child.onExit().completeOnTimeout(child, 5, SECONDS))
        .toList()
        .forEach(CompletableFuture::join);
    try {
      lastUse.accept(path);
    } finally {
      delete();
    }
  }

  /** Deletes what it can of any folder. */
  public static void deleteTree(Path folder) {
    new ScratchFolder(folder).delete();
  }

  /** Several processes may do this at once, so a file that has gone is no error. */
  void delete() {
    for (File file : contents().reversed()) {
      var _ = file.delete();
    }
  }

  /** Each folder comes before what is in it. */
  private List<File> contents() {
    List<File> files = new ArrayList<>(List.of(path.toFile()));
    for (int next = 0; next < files.size(); next++) {
      File file = files.get(next);
      File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
      if (children != null) {
        files.addAll(List.of(children));
      }
    }
    return files;
  }
}
