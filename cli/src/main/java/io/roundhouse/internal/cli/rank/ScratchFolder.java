package io.roundhouse.internal.cli.rank;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A job's temporary folder. The launcher deletes it, or the ranks do if it was killed. */
public record ScratchFolder(Path path) {
  /** Creates a folder that lasts until this JVM exits and its children have ended. */
  public static ScratchFolder create() throws IOException {
    ScratchFolder folder = new ScratchFolder(Files.createTempDirectory("roundhouse-"));
    Runtime.getRuntime().addShutdownHook(new Thread(folder::deleteAfterChildren, "delete-scratch"));
    return folder;
  }

  /** A rank that is being stopped may still load classes for its shutdown hooks. */
  private void deleteAfterChildren() {
    ProcessHandle.current()
        .children()
        .map(child -> child.onExit().completeOnTimeout(child, 5, SECONDS))
        .toList()
        .forEach(CompletableFuture::join);
    delete();
  }

  /** Several processes may do this at once, so a file that has gone is no error. */
  void delete() {
    delete(path.toFile());
  }

  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      for (File child : children) {
        delete(child);
      }
    }
    var _ = file.delete();
  }
}
